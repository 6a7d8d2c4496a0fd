package io.sealgrid.node.testproof;

import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

class BundledPartitionsTest {
    static Stream<CircuitId> circuits() {
        return CircuitId.all().stream().filter(circuit -> circuit.kind() == CircuitId.Kind.POREP);
    }

    @ParameterizedTest
    @MethodSource("circuits")
    void eachIsTheFirstPartitionOfItsReferenceJob(CircuitId circuit) throws IOException {
        Assignment expected = TestFarm.sector(circuit.toString()).partitions().getFirst();
        String file = circuit + ".xz";

        boolean same = BundledPartitions.of(circuit.toString()).equals(Optional.of(expected));

        if (!same) {
            try (OutputStream out =
                    new XZOutputStream(Files.newOutputStream(Path.of("target", file)), new LZMA2Options())) {
                out.write(expected.toBytes());
            }
        }
        assertThat(same)
                .as("the resource is missing or out of date; the right one is now in target/%s", file)
                .isTrue();
    }

    /** Runs also where the full-size reference jobs are absent. */
    @ParameterizedTest
    @MethodSource("circuits")
    void eachHasAsManyInputsAsItsKey(CircuitId circuit) {
        VerifyingKey vk = VerifyingKey.fromBytes(ReferenceFiles.verifyingKey(circuit.toString()));

        assertThat(BundledPartitions.of(circuit.toString()).orElseThrow().inputs())
                .hasSize(vk.ic().size() - 1);
    }
}
