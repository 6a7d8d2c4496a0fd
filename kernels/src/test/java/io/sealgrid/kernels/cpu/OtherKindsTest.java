package io.sealgrid.kernels.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.Prover;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.kernels.setup.TestSetup;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.TestKey;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.host.Placement;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.params.ParameterFolder;
import io.sealgrid.proofs.params.Progress;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** PoSt and SnapDeals on the CPU, against Filecoin's own libraries. The node's tests reuse the parameters left here. */
class OtherKindsTest {
    private static final TestKey SECRETS = TestKey.fromLabel("test");
    private static final ParameterFolder FOLDER = new ParameterFolder(Path.of("target/test-params"), true);

    @ParameterizedTest
    @ValueSource(strings = {"window-2KiB", "winning-2KiB"})
    void theParameterFilesAreThoseOfBellperson(String name) throws IOException {
        assertThat(MoreFiles.asByteSource(FOLDER.paramsFile(withParameters(name)))
                        .hash(Hashing.sha256()))
                .hasToString(ReferenceFiles.paramsSha256(name));
    }

    @ParameterizedTest
    @CsvSource({
        "window-2KiB, window-2KiB window-2KiB-padded window-2KiB-three-partitions window-2KiB-three-partitions-v1",
        "winning-2KiB, winning-2KiB",
        "snap-2KiB, snap-2KiB"
    })
    void theProofsAreThoseOfTheReference(String circuit, String jobs) {
        try (ProvingKey key = FOLDER.provingKey(withParameters(circuit), Placement.FIRST_TOUCH, Progress.NONE);
                Device cpu = new CpuDevice();
                Prover prover = cpu.start(List.of(key), ProverOptions.defaults())) {
            assertThat(key.srs().vk().toBytes()).isEqualTo(ReferenceFiles.verifyingKey(circuit));
            for (String name : jobs.split(" ", -1)) {
                ProofJob job = ReferenceFiles.readJob(name);
                List<ReferenceFiles.PartitionAnswer> answers = ReferenceFiles.jobAnswers(name);
                assertThat(answers).hasSameSizeAs(job.partitions());
                for (ReferenceFiles.PartitionAnswer answer : answers) {
                    int partition = answer.partition();
                    Proof proof = prover.submit(key, job.partitions().get(partition), SECRETS.blinding())
                            .join()
                            .proof();
                    assertThat(HexFormat.of().formatHex(proof.toBytes()))
                            .as(name)
                            .isEqualTo(answer.proof());
                    assertThat(new Verifier(key.srs().vk()).verify(proof, job.publicInputs(partition)))
                            .isTrue();
                }
            }
        }
    }

    private static CircuitId withParameters(String name) {
        CircuitId circuit = CircuitId.parse(name);
        if (!FOLDER.hasProvingKey(circuit)) {
            try (Device cpu = new CpuDevice()) {
                TestSetup.write(circuit, SECRETS, cpu, FOLDER, Progress.NONE);
            }
        }
        return circuit;
    }
}
