package io.sealgrid.kernels.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.PartitionProof;
import io.sealgrid.kernels.Prover;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.kernels.setup.TestSetup;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.gadgets.Numbers;
import io.sealgrid.proofs.gadgets.Sha256;
import io.sealgrid.proofs.groth16.Blinding;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.TestKey;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.host.HostMemory;
import io.sealgrid.proofs.host.Placement;
import io.sealgrid.proofs.host.Workers;
import io.sealgrid.proofs.params.Progress;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.CircuitBuilder;
import io.sealgrid.proofs.r1cs.Num;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sets up and proves small circuits that have nothing to do with PoRep. */
class CpuDeviceTest {
    private static final Circuit PREIMAGE = preimage();
    private static final Circuit SUM = sum();

    private final Device cpu = new CpuDevice(new Workers(3));
    private final SecureRandom random = new SecureRandom();

    @Test
    void provesAMixedQueueAndSurvivesABadPartition() {
        try (ProvingKey large = setUp(PREIMAGE, Progress.NONE);
                ProvingKey small = setUp(SUM, Progress.NONE);
                Prover prover = cpu.start(List.of(small, large), ProverOptions.defaults())) {
            List<ProvingKey> keys = List.of(large, small, small, large, small);
            List<Assignment> assignments =
                    List.of(knowing(Fr.of(-1)), adding(2, 3), adding(0, 0), knowing(Fr.ZERO), adding(2, 3));
            CompletableFuture<PartitionProof> bad =
                    prover.submit(large, new Assignment(List.of(Fr.ONE), List.of(Fr.ONE)), Blinding.random(random));
            List<CompletableFuture<PartitionProof>> results = IntStream.range(0, keys.size())
                    .mapToObj(i -> prover.submit(keys.get(i), assignments.get(i), Blinding.random(random)))
                    .toList();

            assertThatThrownBy(bad::join).hasCauseInstanceOf(InvalidInputException.class);
            for (int i = 0; i < keys.size(); i++) {
                Verifier verifier = new Verifier(keys.get(i).srs().vk());
                assertThat(verifier.verify(
                                results.get(i).join().proof(),
                                assignments.get(i).inputs()))
                        .isTrue();
                assertThat(verifier.verify(results.get(i).join().proof(), List.of(Fr.ONE)))
                        .isFalse();
            }
            assertThat(results.get(1).join().proof())
                    .isNotEqualTo(results.get(4).join().proof());
        }
    }

    @Test
    void everyStageOfASetupEndsAtItsTotal() {
        Map<String, Long> remaining = new HashMap<>();
        setUp(SUM, (stage, done, total) -> remaining.put(stage, total - done)).close();
        assertThat(remaining.values()).containsExactly(0L, 0L);
    }

    @Test
    void aHostThatIsTooSmallIsRefusedAtTheStart(@TempDir Path root) throws IOException {
        Files.writeString(Files.createDirectory(root.resolve("proc")).resolve("meminfo"), "MemAvailable: 0 kB\n");
        try (ProvingKey key = setUp(SUM, Progress.NONE)) {
            assertThatThrownBy(() -> new CpuEngine(List.of(key), new Workers(1), new HostMemory(root)))
                    .isInstanceOf(DeviceException.class)
                    .hasMessageContaining("proving on the CPU needs");
        }
    }

    private ProvingKey setUp(Circuit circuit, Progress progress) {
        return TestSetup.generate(circuit, TestKey.fromLabel("small"), cpu, Placement.FIRST_TOUCH, progress);
    }

    private static Circuit preimage() {
        CircuitBuilder builder = new CircuitBuilder();
        Num digest = Sha256.digestToField(builder, Sha256.bytesOf(builder, Numbers.advice(builder)));
        Numbers.requireEqual(builder, digest, builder.input(), "has another digest");
        return builder.build("preimage");
    }

    private static Assignment knowing(Fr secret) {
        return new Assignment(
                List.of(Fr.fromDigest(
                        Hashing.sha256().hashBytes(secret.toBytes()).asBytes())),
                List.of(secret));
    }

    private static Circuit sum() {
        CircuitBuilder builder = new CircuitBuilder();
        Num sum = Numbers.add(builder, Numbers.advice(builder), Numbers.advice(builder));
        Numbers.requireEqual(builder, sum, builder.input(), "has another sum");
        return builder.build("sum");
    }

    private static Assignment adding(long x, long y) {
        return new Assignment(List.of(Fr.of(x + y)), List.of(Fr.of(x), Fr.of(y)));
    }
}
