package io.sealgrid.kernels.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.kernels.selftest.CheckResult;
import io.sealgrid.kernels.selftest.SelfTest;
import io.sealgrid.proofs.curve.Group;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

    /** A file that stays in the temporary folder can be half written, or planted, when the next process loads it. */
    @Test
    void nativeLibrariesAreLoadedFromPrivateCopies() throws IOException {
        Emulator.open(0).close();
        assertThat(Group.G1.generator().doubled(1)).isNotEqualTo(Group.G1.identity());

        assertThat(Files.readAllLines(Path.of("/proc/self/maps")))
                .filteredOn(mapping -> mapping.contains("libJCuda") || mapping.contains("libblst"))
                .anyMatch(mapping -> mapping.contains("libJCuda"))
                .anyMatch(mapping -> mapping.contains("libblst"))
                .allMatch(mapping -> mapping.contains("/sealgrid-") && mapping.endsWith("(deleted)"));
    }
}
