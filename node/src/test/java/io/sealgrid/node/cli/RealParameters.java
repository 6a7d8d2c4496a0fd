package io.sealgrid.node.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.params.ParameterFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/** The whole test parameters of a 2 KiB circuit, which the tests of the CPU back end have usually made already. */
final class RealParameters {
    private static final Path FOLDER = Path.of("../kernels/target/test-params").toAbsolutePath();

    private RealParameters() {}

    static Path folder(String circuit) {
        if (!new ParameterFolder(FOLDER, true).hasProvingKey(CircuitId.parse(circuit))) {
            generate(circuit);
        }
        return FOLDER;
    }

    /** In another process, since this one has no optimizing compiler. */
    private static void generate(String circuit) {
        List<String> command = NodeProcess.java(
                Path.of(System.getProperty("java.io.tmpdir")),
                Main.class.getName(),
                "params",
                "generate",
                circuit,
                "--params=" + FOLDER,
                "--insecure-label=test",
                "--devices=cpu");
        try {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.onExit().join().exitValue()).as(output).isZero();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
