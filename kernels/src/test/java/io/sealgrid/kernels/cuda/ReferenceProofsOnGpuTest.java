package io.sealgrid.kernels.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.PartitionProof;
import io.sealgrid.kernels.Prover;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.kernels.devices.Devices;
import io.sealgrid.kernels.setup.TestSetup;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.SrsLayout;
import io.sealgrid.proofs.groth16.TestKey;
import io.sealgrid.proofs.host.HostMemory;
import io.sealgrid.proofs.host.Placement;
import io.sealgrid.proofs.internal.keys.KeyLayout;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.params.Progress;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * On a real GPU, the reference's proofs come out byte for byte, with a derived key and without. The full sizes need 50 to
 * 80 GiB of host memory.
 */
class ReferenceProofsOnGpuTest {
    private static final TestKey SECRETS = TestKey.fromLabel("test");
    private static final long GIB = 1L << 30;

    @ParameterizedTest
    @CsvSource({
        "porep-2KiB, sealed-2KiB sealed-2KiB-v1 sealed-2KiB-synthetic sealed-2KiB-ni porep-2KiB, 1.75",
        "porep-8MiB, sealed-8MiB porep-8MiB, 1.75",
        "porep-512MiB, porep-512MiB, 2.25",
        "porep-32GiB, porep-32GiB, 23.5 15 11",
        "porep-64GiB, porep-64GiB, 15 11",
        "winning-2KiB, winning-2KiB,",
        "winning-8MiB, winning-8MiB,",
        "winning-512MiB, winning-512MiB,",
        "winning-32GiB, winning-32GiB,",
        "winning-64GiB, winning-64GiB,",
        "window-2KiB, window-2KiB window-2KiB-padded window-2KiB-three-partitions window-2KiB-three-partitions-v1,",
        "window-8MiB, window-8MiB,",
        "window-512MiB, window-512MiB,",
        "window-32GiB, window-32GiB, 23.5 15 11",
        "window-64GiB, window-64GiB,",
        "snap-2KiB, snap-2KiB,",
        "snap-8MiB, snap-8MiB,",
        "snap-512MiB, snap-512MiB,",
        "snap-32GiB, snap-32GiB, 15",
        "snap-64GiB, snap-64GiB,"
    })
    void withAllMemoryAndWithLittle(String circuitName, String jobs, @Nullable String limitsInGib) throws IOException {
        Devices.whyNoGpu().ifPresent(reason -> Assumptions.abort("needs a GPU: " + reason));
        Circuit circuit = CircuitId.parse(circuitName).compile();
        assumeTrue(
                HostMemory.ofProcess().available() > SrsLayout.of(circuit).bytes() + 4 * GIB,
                "the SRS does not fit this host");
        List<String> limits = limitsInGib == null ? List.of() : List.of(limitsInGib.split(" ", -1));
        try (Device device = Devices.open("0").getFirst()) {
            compareAll(device, KeyLayout.whole(circuit), jobs, limits);
            compareAll(device, new KeyLayout(circuit, true, true), jobs, limits);
        }
    }

    private static void compareAll(Device device, KeyLayout layout, String jobs, List<String> limitsInGib)
            throws IOException {
        try (ProvingKey key = TestSetup.generate(layout, SECRETS, device, Placement.FIRST_TOUCH, Progress.NONE)) {
            assertThat(key.srs().vk().toBytes())
                    .isEqualTo(ReferenceFiles.verifyingKey(layout.circuit().name()));
            compare(device.start(List.of(key), ProverOptions.defaults()), key, jobs);
            for (String limit : limitsInGib) {
                OptionalLong bytes = OptionalLong.of((long) (Double.parseDouble(limit) * GIB));
                Prover streaming = device.start(
                        List.of(key),
                        new ProverOptions(bytes, ProverOptions.defaults().witnessThreads()));
                compare(streaming, key, jobs);
                assertThat(streaming.memory().streamedSrsBytes()).isPositive();
            }
        }
    }

    private static void compare(Prover prover, ProvingKey key, String jobs) throws IOException {
        try (prover) {
            for (String job : jobs.split(" ", -1)) {
                ProofJob sector = ReferenceFiles.readJob(job);
                List<ReferenceFiles.PartitionAnswer> answers = ReferenceFiles.jobAnswers(job);
                List<CompletableFuture<PartitionProof>> proofs = answers.stream()
                        .map(answer ->
                                prover.submit(key, sector.partitions().get(answer.partition()), SECRETS.blinding()))
                        .toList();

                assertThat(proofs.stream()
                                .map(proof -> HexFormat.of()
                                        .formatHex(proof.join().proof().toBytes())))
                        .as("%s with %s and %s", job, KeyLayout.of(key), prover.memory())
                        .isNotEmpty()
                        .isEqualTo(answers.stream()
                                .map(ReferenceFiles.PartitionAnswer::proof)
                                .toList());
            }
        }
    }
}
