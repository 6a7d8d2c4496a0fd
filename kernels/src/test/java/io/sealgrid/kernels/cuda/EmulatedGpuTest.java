package io.sealgrid.kernels.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.kernels.selftest.CheckResult;
import io.sealgrid.kernels.selftest.SelfTest;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class EmulatedGpuTest {
    @Test
    void everyKernelAgreesWithTheCpu() throws Throwable {
        List<CheckResult> results = new ArrayList<>();
        try (CudaDevice device = Emulator.open(1)) {
            SelfTest.run(device, SelfTest.Size.SMALL, results::add);
        }

        assertThat(results)
                .hasSizeGreaterThan(10)
                .filteredOn(result -> !result.passed())
                .isEmpty();
        assertThat(Emulator.liveResources()).isZero();
    }
}
