package io.sealgrid.node.cli;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.net.HostAndPort;
import io.grpc.StatusRuntimeException;
import io.sealgrid.node.testing.GatewayClient;
import io.sealgrid.node.testing.TestFarm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** {@code sealgrid gateway} under a supervisor that keeps its socket open and starts it again, as systemd does. */
final class GatewayProcess implements AutoCloseable {
    private static final String SUPERVISOR = """
            import os, socket, sys
            listener = socket.create_server(("127.0.0.1", int(sys.argv[1])), backlog=4096)
            assert listener.fileno() == 3
            listener.set_inheritable(True)
            print(flush=True)
            while True:
                if os.fork() == 0:
                    os.execve(sys.argv[2], sys.argv[2:], dict(os.environ, LISTEN_FDS="1", LISTEN_PID=str(os.getpid())))
                os.wait()
            """;

    final HostAndPort address = TestFarm.freeAddress();

    /** Curio's processes for sealing and for PoSt have a connection each. */
    final GatewayClient sealing = new GatewayClient(address.toString());

    final GatewayClient post = new GatewayClient(address.toString());

    private final Process supervisor;

    /** The folder has the {@code .vk} files. */
    GatewayProcess(Path folder, String name, List<HostAndPort> peers, String... jvmOptions) throws IOException {
        Path own = Files.createDirectories(folder.resolve(name));
        List<String> command =
                new ArrayList<>(List.of("python3", "-c", SUPERVISOR, Integer.toString(address.getPort())));
        command.addAll(NodeProcess.java(
                own, "-Xmx384m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:+ExitOnOutOfMemoryError"));
        command.addAll(List.of(jvmOptions));
        command.addAll(List.of(
                Main.class.getName(),
                "gateway",
                "--params=" + folder,
                "--test-params",
                "--config=" + NodeProcess.quickConfig(folder)));
        peers.forEach(peer -> command.add("--cluster=" + peer));
        supervisor = new ProcessBuilder(command)
                .redirectError(own.resolve("log").toFile())
                .start();
        checkState(supervisor.getInputStream().read() == '\n', "the supervisor of %s did not start", name);
    }

    /** Call it once the gateway has answered. */
    ProcessHandle process() {
        return supervisor.children().findFirst().orElseThrow();
    }

    /** 0 while it stops. */
    long servingDevices() {
        try {
            return post.status().getGpusList().stream()
                    .filter(gpu -> gpu.getName().endsWith(", serving"))
                    .count();
        } catch (StatusRuntimeException stopping) {
            return 0;
        }
    }

    @Override
    public void close() {
        sealing.close();
        post.close();
        List<ProcessHandle> children = supervisor.children().toList();
        supervisor.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
    }
}
