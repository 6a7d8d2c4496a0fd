package io.sealgrid.node.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import io.sealgrid.node.testing.TestFarm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real commands on the emulated driver of {@code kernels}, whose two cards run the real host code. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EmulatedNodeTest {
    private static final Path KERNELS = Path.of("../kernels").toAbsolutePath();
    private static final String FIRST = "GPU-a0a0a0a0-a0a0-a0a0-a0a0-a0a0a0a0a0a0";
    private static final int NOT_FOUND = 127;

    @TempDir
    Path folder;

    private final List<Process> processes = new ArrayList<>();

    @BeforeAll
    static void buildTheDriver() throws IOException, InterruptedException {
        assumeTrue(
                System.getProperty("os.name").equals("Linux")
                        && System.getProperty("os.arch").equals("amd64"),
                "the emulated GPU needs Linux on x86-64");
        Process script = new ProcessBuilder(KERNELS.resolve("build-emulator").toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(script.getInputStream().readAllBytes(), UTF_8);
        assumeTrue(script.waitFor() != NOT_FOUND, "the emulated GPU needs g++");
        assertThat(script.exitValue()).as(output).isZero();
    }

    @AfterEach
    void stop() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
    }

    @ParameterizedTest
    @CsvSource({"FREE_BYTES, 1000, is too small", "ALLOCATE_RESULT, 226, CUDA_ERROR_CONTAINED"})
    void aBadCardIsNamedAndTheOtherServes(String fault, String value, String reason)
            throws IOException, InterruptedException {
        Process node = start(Map.of("EMULATED_BAD_CARD", "0", "EMULATED_" + fault, value));

        while (node.isAlive() && !log().contains("ready after")) {
            Thread.sleep(50);
        }

        assertThat(log())
                .containsPattern("device " + FIRST + " is quarantined: .*" + reason)
                .containsOnlyOnce("is quarantined")
                .contains("ready after");
        node.destroy();
        assertThat(node.waitFor()).as(log()).isZero();
    }

    @Test
    void aBrokenDriverMakesNoCpuNode() throws IOException, InterruptedException {
        Process node = start(Map.of("EMULATED_INIT_RESULT", "803"));

        assertThat(node.waitFor()).isOne();
        assertThat(log())
                .contains("CUDA_ERROR_SYSTEM_DRIVER_MISMATCH", "--devices cpu")
                .doesNotContain("ready after");
    }

    /** Each command is refused before or just after it opens its card, which saves the work. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            derive --test-params --derived=/dev/null               | 1 | cannot write the derived key
            derive --test-params --derived=/dev/null --devices=1,0 | 0 | cannot write the derived key
            derive --test-params --derived=/dev/null --devices=1,0 | 1 | CUDA_ERROR_OUT_OF_MEMORY
            generate --insecure-label=other --devices=all          | 1 | another setup
            generate --insecure-label=other --devices=cpu,0        | 1 | names no GPU
            generate --insecure-label=other --devices=0,99         | 1 | names no GPU
            """)
    void aCommandThatTakesOneCardLeavesTheOtherAlone(String command, String fullCard, String refusal)
            throws IOException, InterruptedException {
        Process process = start(
                Map.of("EMULATED_BAD_CARD", fullCard, "EMULATED_OPEN_RESULT", "2"),
                Splitter.on(' ').splitToList("params " + command + " window-2KiB"));

        assertThat(process.waitFor()).isNotZero();
        assertThat(log()).contains(refusal);
    }

    private Process start(Map<String, String> faults) throws IOException {
        return start(
                faults,
                List.of("node", "--test-params", "--circuits=window-2KiB", "--listen=" + TestFarm.freeAddress()));
    }

    private Process start(Map<String, String> faults, List<String> arguments) throws IOException {
        // The emulated driver has the kernels in it, so an empty file stands in for those that nvcc builds.
        Path resources = folder.resolve("resources");
        Files.write(
                Files.createDirectories(resources.resolve("io/sealgrid/kernels/cuda"))
                        .resolve("kernels.fatbin"),
                new byte[1]);
        List<String> line = new ArrayList<>(NodeProcess.java(
                folder,
                "--class-path=" + resources + ":" + System.getProperty("java.class.path"),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                Main.class.getName()));
        line.addAll(arguments);
        line.add("--params=" + RealParameters.folder("window-2KiB"));
        ProcessBuilder command = new ProcessBuilder(line);
        command.environment()
                .put("LD_LIBRARY_PATH", KERNELS.resolve("target/emulator").toString());
        command.environment().put("XDG_CACHE_HOME", folder.toString());
        command.environment().putAll(faults);
        processes.add(command.redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start());
        return processes.getLast();
    }

    private String log() throws IOException {
        return Files.readString(folder.resolve("log"));
    }
}
