package io.sealgrid.node.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.HostAndPort;
import io.sealgrid.node.cli.SimulatedNode.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A {@link SimulatedNode} in a process of its own, which can be started again at the same address. */
final class NodeProcess implements AutoCloseable {
    private static final Path CONFIG = Path.of("../cluster-config").toAbsolutePath();

    private static final String READY = "simulated node ready";

    final HostAndPort address;
    private final Path folder;
    private final List<String> command;
    private @Nullable Process process;
    private int seen;
    private int startedAt;

    NodeProcess(
            Path parent, HostAndPort address, List<HostAndPort> peers, Duration partitionTime, Duration deviceTimeout)
            throws IOException {
        this.address = address;
        folder = Files.createDirectories(parent.resolve(address.getHost() + "-" + address.getPort()));
        command = java(
                folder,
                "-Xmx384m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                SimulatedNode.class.getName(),
                folder.toString(),
                quickConfig(parent).toString(),
                address.toString(),
                peers.stream().map(HostAndPort::toString).collect(joining(",")),
                partitionTime.toString(),
                deviceTimeout.toString());
    }

    /** The command for a JVM like this one, with temporary files of its own. */
    static List<String> java(Path temporary, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + CONFIG.resolve("jvm.options"),
                "-Djava.io.tmpdir=" + temporary,
                "--class-path=" + System.getProperty("java.class.path")));
        command.addAll(List.of(arguments));
        return command;
    }

    /** The shipped settings, but a silent member is given up after 3 s. */
    static Path quickConfig(Path folder) throws IOException {
        Path quick = folder.resolve("quick.xml");
        if (!Files.exists(quick)) {
            String shipped = Files.readString(CONFIG.resolve("sealgrid.xml"));
            assertThat(shipped).contains("Timeout\" value=\"10000\"");
            Files.writeString(quick, shipped.replace("Timeout\" value=\"10000\"", "Timeout\" value=\"3000\""));
        }
        return quick;
    }

    /** Runs it through another command, which must end by executing its arguments. */
    NodeProcess under(List<String> prefix) {
        command.addAll(0, prefix);
        return this;
    }

    NodeProcess serving(int cards, List<String> circuits) {
        command.add(Integer.toString(cards));
        command.addAll(circuits);
        return this;
    }

    void start() throws IOException {
        seen = Files.exists(logFile()) ? log().length() : 0;
        startedAt = seen;
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(logFile().toFile()))
                .start();
    }

    Process process() {
        return Objects.requireNonNull(process);
    }

    boolean isAlive() {
        return process != null && process.isAlive();
    }

    void awaitReady() throws IOException, InterruptedException {
        awaitLog(READY);
    }

    boolean isReady() throws IOException {
        return isAlive() && log().indexOf(READY, startedAt) >= 0;
    }

    /** Waits for the text, after what was last waited for or skipped. */
    void awaitLog(String text) throws IOException, InterruptedException {
        for (boolean alive = isAlive(); log().indexOf(text, seen) < 0; alive = isAlive()) {
            assertThat(alive)
                    .as("%s waits for '%s' in:%n%s", address, text, log().substring(seen))
                    .isTrue();
            Thread.sleep(50);
        }
        seen = log().indexOf(text, seen) + text.length();
    }

    /** What was logged since the last wait or call. */
    String news() throws IOException {
        String news = log().substring(seen);
        seen += news.length();
        return news;
    }

    void inject(Fault fault) throws IOException {
        Files.writeString(folder.resolve(fault.name()), "");
    }

    /** Returns whether the fault had yet to strike. */
    boolean lift(Fault fault) throws IOException {
        return Files.deleteIfExists(folder.resolve(fault.name()));
    }

    void signal(String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder(
                                "sh", "-c", "kill -" + name + " " + process().pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    /** Kills it with SIGKILL. */
    @Override
    public void close() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    private String log() throws IOException {
        return Files.readString(logFile());
    }

    private Path logFile() {
        return folder.resolve("log");
    }
}
