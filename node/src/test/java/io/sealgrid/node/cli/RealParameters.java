package io.sealgrid.node.cli;

import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.params.ParameterFolder;
import java.nio.file.Path;

/** The whole test parameters of {@code porep-2KiB}, which the tests of the CPU back end have usually made already. */
final class RealParameters {
    private static final Path FOLDER = Path.of("../kernels/target/test-params").toAbsolutePath();

    private RealParameters() {}

    static Path folder() {
        if (!new ParameterFolder(FOLDER, true).hasProvingKey(TestFarm.CIRCUIT)) {
            Run run = Run.of(
                    "params",
                    "generate",
                    TestFarm.CIRCUIT,
                    "--params",
                    FOLDER,
                    "--insecure-label=test",
                    "--devices=cpu");
            if (run.status() != 0) {
                throw new IllegalStateException(run.err());
            }
        }
        return FOLDER;
    }
}
