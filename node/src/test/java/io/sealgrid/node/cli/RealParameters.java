package io.sealgrid.node.cli;

import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.params.ParameterFolder;
import java.nio.file.Path;

/** The whole test parameters of a 2 KiB circuit, which the tests of the CPU back end have usually made already. */
final class RealParameters {
    private static final Path FOLDER = Path.of("../kernels/target/test-params").toAbsolutePath();

    private RealParameters() {}

    static Path folder() {
        return folder(TestFarm.CIRCUIT.toString());
    }

    static Path folder(String circuit) {
        if (!new ParameterFolder(FOLDER, true).hasProvingKey(CircuitId.parse(circuit))) {
            Run run =
                    Run.of("params", "generate", circuit, "--params", FOLDER, "--insecure-label=test", "--devices=cpu");
            if (run.status() != 0) {
                throw new IllegalStateException(run.err());
            }
        }
        return FOLDER;
    }
}
