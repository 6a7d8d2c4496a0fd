package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.HostAndPort;
import io.sealgrid.node.testing.ListeningPorts;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A real node process, a real SRS and a real proof on the CPU. */
@Timeout(value = 900, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EndToEndTest {
    private final HostAndPort address = TestFarm.freeAddress();

    @TempDir
    Path folder;

    @TempDir
    Path nodeFolder;

    private Process node;

    @BeforeEach
    void startNode() throws IOException {
        ProcessBuilder command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + Path.of("../cluster-config/jvm.options").toAbsolutePath(),
                "-Djava.io.tmpdir=" + nodeFolder,
                "--class-path=" + System.getProperty("java.class.path"),
                Main.class.getName(),
                "node",
                "--test-params",
                "--devices=cpu",
                "--listen=" + address);
        command.environment()
                .put("FIL_PROOFS_PARAMETER_CACHE", RealParameters.folder().toString());
        node = command.directory(nodeFolder.toFile())
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("log").toFile())
                .start();
    }

    @AfterEach
    void killNode() {
        node.destroyForcibly();
    }

    @Test
    void aNodeProvesASealedSectorOnLoopbackAloneAndStopsCleanly() throws IOException, InterruptedException {
        Path log = folder.resolve("log");
        while (!Files.readString(log).contains(" ready ")) {
            assertThat(node.isAlive()).as(Files.readString(log)).isTrue();
            Thread.sleep(100);
        }
        assertThat(ListeningPorts.of(node.toHandle()))
                .satisfiesExactlyInAnyOrder(
                        discovery -> assertThat(discovery).isEqualTo("tcp " + address),
                        communication -> assertThat(communication).matches("tcp 127.0.0.1:471\\d\\d"));

        // The client's folder has the reference's .vk and nothing else.
        ReferenceFiles.writeVerifyingKey("porep-2KiB", folder);
        Path job = ReferenceFiles.writeJob("sealed-2KiB", folder);
        Run proved = Run.of("prove", job, "--params", folder, "--test-params", "--cluster", address);
        assertThat(proved.status()).as(proved.err()).isZero();
        Path proof = Files.writeString(folder.resolve("proof"), proved.out());
        assertThat(Run.of("verify", job, proof, "--params", folder, "--test-params")
                        .out())
                .isEqualTo("valid\n");

        node.destroy();
        assertThat(node.waitFor()).isZero();
        assertThat(log)
                .content()
                .contains("proved a partition of porep-2KiB on cpu", "stopped")
                .doesNotContain("ERROR", "WARN");
        assertThat(folder.resolve("out")).isEmptyFile();
        assertThat(nodeFolder).isEmptyDirectory();
    }
}
