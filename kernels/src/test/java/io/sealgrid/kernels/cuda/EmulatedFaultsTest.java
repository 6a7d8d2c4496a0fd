package io.sealgrid.kernels.cuda;

import static io.sealgrid.kernels.cuda.TinyProofs.LARGE;
import static io.sealgrid.kernels.cuda.TinyProofs.SMALL;
import static io.sealgrid.kernels.cuda.TinyProofs.assertValid;
import static io.sealgrid.kernels.cuda.TinyProofs.submit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.PartitionProof;
import io.sealgrid.kernels.Prover;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.proofs.groth16.ProvingKey;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the real host code does when the driver fails, or when two GPUs and two keys meet. */
class EmulatedFaultsTest {
    @Test
    void runningOutOfMemoryAtAnyPointOfTheStartLeaksNothing() throws Throwable {
        try (CudaDevice device = Emulator.open(0)) {
            int failures = 0;
            while (true) {
                Emulator.failAfter(failures);
                try (Prover _ = device.start(List.of(SMALL), ProverOptions.defaults())) {
                    break;
                } catch (DeviceException e) {
                    assertThat(e.needsRestart()).isFalse();
                    failures++;
                } finally {
                    Emulator.failAfter(-1);
                    assertThat(Emulator.liveResources()).isZero();
                }
            }
            assertThat(failures).isGreaterThan(10);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 30, 70})
    void aFailedLaunchDoesNotFailLaterPartitions(int launchesBefore) throws Throwable {
        try (CudaDevice device = Emulator.open(0);
                Prover prover = KernelChecks.startStreaming(device, List.of(SMALL), false)) {
            Emulator.failAfter(launchesBefore);
            assertThatThrownBy(() -> submit(prover, SMALL, 1).join())
                    .hasCauseInstanceOf(DeviceException.class)
                    .hasMessageContaining("OUT_OF_RESOURCES");

            assertValid(SMALL, 2, submit(prover, SMALL, 2));
        }
    }

    @Test
    void oneStreamedBatchServesTwoKeysInTheLeastMemory() {
        List<ProvingKey> keys = List.of(SMALL, LARGE);
        try (CudaDevice device = Emulator.open(0);
                Prover prover = KernelChecks.startStreaming(device, keys, true)) {
            List<CompletableFuture<PartitionProof>> proofs = IntStream.range(0, 3)
                    .mapToObj(i -> submit(prover, keys.get(i % 2), i))
                    .toList();
            IntStream.range(0, 3).forEach(i -> assertValid(keys.get(i % 2), i, proofs.get(i)));
        }
    }

    @Test
    void aLimitThatIsTooLowIsRefusedBeforeAnyKeyIsLoaded() {
        try (CudaDevice device = Emulator.open(0)) {
            device.requireRoom(List.of(SMALL.circuit()), ProverOptions.defaults());
            assertThatThrownBy(() -> device.requireRoom(
                            List.of(SMALL.circuit()), new ProverOptions(OptionalLong.of(1 << 20), 1)))
                    .isInstanceOf(DeviceException.class)
                    .hasMessageContainingAll("too small for bits-8", "1.0 MiB may be used");
        }
    }

    @Test
    void twoGpusShareTheirKeysAndOutliveEachOther() throws Throwable {
        List<ProvingKey> keys = List.of(SMALL, LARGE);
        try (CudaDevice second = Emulator.open(1)) {
            Prover survivor;
            try (CudaDevice first = Emulator.open(0);
                    Prover prover = first.start(keys, ProverOptions.defaults())) {
                survivor = second.start(keys, ProverOptions.defaults());
                CompletableFuture<PartitionProof> onSecond = submit(survivor, SMALL, 3);
                assertValid(LARGE, 4, submit(prover, LARGE, 4));
                assertValid(SMALL, 3, onSecond);
            }
            try (survivor) {
                assertValid(LARGE, 5, submit(survivor, LARGE, 5));
            }
        }
        assertThat(Emulator.liveResources()).isZero();
    }
}
