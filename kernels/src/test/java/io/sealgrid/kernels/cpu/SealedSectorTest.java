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
import io.sealgrid.proofs.input.SectorReader;
import io.sealgrid.proofs.params.ParameterFolder;
import io.sealgrid.proofs.params.Progress;
import io.sealgrid.proofs.porep.Sector;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The whole way on the CPU, against Filecoin's own libraries. The node's tests reuse the parameters left here. */
class SealedSectorTest {
    private static final CircuitId CIRCUIT = CircuitId.parse("porep-2KiB");
    private static final TestKey SECRETS = TestKey.fromLabel("test");
    private static final ParameterFolder FOLDER = new ParameterFolder(Path.of("target/test-params"), true);

    @BeforeAll
    static void makeParametersIfMissing() {
        if (!FOLDER.hasProvingKey(CIRCUIT)) {
            try (Device cpu = new CpuDevice()) {
                TestSetup.write(CIRCUIT, SECRETS, cpu, FOLDER, Progress.NONE);
            }
        }
    }

    @Test
    void theParameterFilesAreThoseOfBellperson() throws IOException {
        assertThat(FOLDER.vkFile(CIRCUIT)).hasBinaryContent(ReferenceFiles.verifyingKey(CIRCUIT.toString()));
        assertThat(MoreFiles.asByteSource(FOLDER.paramsFile(CIRCUIT)).hash(Hashing.sha256()))
                .as("%s, which is made again if deleted", FOLDER.paramsFile(CIRCUIT))
                .hasToString(ReferenceFiles.paramsSha256(CIRCUIT.toString()));
    }

    @Test
    void theProofOfASealedSectorIsThatOfTheReference() throws IOException {
        Sector sector = SectorReader.read(new ByteArrayInputStream(ReferenceFiles.job("sealed-2KiB")));
        try (ProvingKey key = FOLDER.provingKey(CIRCUIT, Placement.FIRST_TOUCH, Progress.NONE);
                Device cpu = new CpuDevice();
                Prover prover = cpu.start(List.of(key), ProverOptions.defaults())) {
            Proof proof = prover.submit(key, sector.partitions().getFirst(), SECRETS.blinding())
                    .join()
                    .proof();
            assertThat(HexFormat.of().formatHex(proof.toBytes()))
                    .isEqualTo(
                            ReferenceFiles.jobAnswers("sealed-2KiB").getFirst().proof());
            assertThat(new Verifier(key.srs().vk())
                            .verify(proof, sector.statement().publicInputs(0)))
                    .isTrue();
        }
    }
}
