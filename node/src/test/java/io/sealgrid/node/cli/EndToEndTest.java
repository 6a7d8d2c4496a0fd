package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.HostAndPort;
import io.sealgrid.node.testing.Http;
import io.sealgrid.node.testing.ListeningPorts;
import io.sealgrid.node.testing.TestCertificates;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real node processes with TLS, a real SRS and a real proof on the CPU. */
@Timeout(value = 900, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EndToEndTest {
    /** A new JVM takes seconds for its proof, which is time enough to kill it. */
    private static final String CIRCUIT = "window-2KiB";

    private final List<Process> started = new ArrayList<>();

    @TempDir
    Path folder;

    /** Its {@code home} is both its working and its temporary folder. */
    private record RealNode(Process process, HostAndPort address, HostAndPort http, Path home, Path out, Path log) {
        void awaitReady() throws IOException, InterruptedException {
            while (!Files.readString(log).contains(" ready ")) {
                assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
                Thread.sleep(100);
            }
        }

        /** Only the prover's feeding thread has that name, and it starts with the first partition's rows. */
        boolean isProving() {
            try (Stream<Path> threads = Files.list(Path.of("/proc/" + process.pid() + "/task"))) {
                return threads.anyMatch(thread -> nameOf(thread).startsWith("feed-"));
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }

    @AfterEach
    void killNodes() {
        started.forEach(node -> node.destroyForcibly().onExit().join());
    }

    @Test
    void aProofSurvivesTheDeathOfItsNodeAndTheOtherStopsCleanly() throws IOException, InterruptedException {
        List<HostAndPort> addresses =
                Stream.generate(TestFarm::freeAddress).distinct().limit(4).toList();
        String cluster = addresses.get(0) + "," + addresses.get(1);
        TestCertificates ca = new TestCertificates(folder.resolve("tls"));
        List<RealNode> nodes = new ArrayList<>(List.of(
                start(addresses.get(0), addresses.get(2), cluster, ca.issue("a")),
                start(addresses.get(1), addresses.get(3), cluster, ca.issue("b"))));
        for (RealNode node : nodes) {
            node.awaitReady();
            assertThat(node.log()).content().doesNotContain("ERROR", "WARN");
            assertThat(ListeningPorts.of(node.process().toHandle()))
                    .satisfiesExactlyInAnyOrder(
                            discovery -> assertThat(discovery).isEqualTo("tcp " + node.address()),
                            http -> assertThat(http).isEqualTo("tcp " + node.http()),
                            communication -> assertThat(communication).matches("tcp 127.0.0.1:471\\d\\d"));
            assertThat(Http.get(node.http(), "/readyz").status()).isEqualTo(200);
        }
        // The client's folder has the reference's .vk and nothing else.
        ReferenceFiles.writeVerifyingKey(CIRCUIT, folder);
        Path job = ReferenceFiles.writeJob(CIRCUIT, folder);
        Path tls = ca.issue("client");

        CompletableFuture<Run> proving = CompletableFuture.supplyAsync(
                () -> Run.of("prove", job, "--params", folder, "--test-params", "--cluster", cluster, "--tls", tls),
                Thread::startVirtualThread);
        TestFarm.await(() -> proving.isDone() || nodes.stream().anyMatch(RealNode::isProving));
        RealNode victim = nodes.stream()
                .filter(RealNode::isProving)
                .findFirst()
                .orElseThrow(() -> new AssertionError(proving.join()));
        victim.process().destroyForcibly();
        nodes.remove(victim);
        RealNode survivor = nodes.getFirst();

        Run proved = proving.join();
        assertThat(proved.err()).contains("1 on cpu of node " + survivor.address());
        Path proof = Files.writeString(folder.resolve("proof"), proved.out());
        assertThat(Run.of("verify", job, proof, "--params", folder, "--test-params")
                        .out())
                .isEqualTo("valid\n");
        assertThat(Run.of("status", "--cluster", cluster, "--tls", tls).out())
                .startsWith("node " + survivor.address() + " is ready")
                .contains("nodes 1, devices 1, running 0");
        assertThat(Http.get(survivor.http(), "/metrics").body())
                .contains("{device=\"cpu\",outcome=\"proved\"} 1.0", "sealgrid_certificate_expiry_timestamp_seconds");

        // Ignite has logged the death of its peer by now.
        int beforeStop = Files.readString(survivor.log()).length();
        survivor.process().destroy();
        assertThat(survivor.process().waitFor()).isZero();
        assertThat(survivor.log())
                .content()
                .contains("proved partition 0 of f01000/window/1 (window-2KiB) on cpu", "stopped");
        assertThat(Files.readString(survivor.log()).substring(beforeStop)).doesNotContain("ERROR", "WARN");
        assertThat(survivor.out()).isEmptyFile();
        assertThat(survivor.home()).isEmptyDirectory();
    }

    private RealNode start(HostAndPort address, HostAndPort http, String cluster, Path tls) throws IOException {
        Path home = Files.createDirectory(folder.resolve("node-" + address.getPort()));
        Path out = Path.of(home + ".out");
        Path log = Path.of(home + ".log");
        ProcessBuilder command = new ProcessBuilder(NodeProcess.java(
                home,
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                Main.class.getName(),
                "node",
                "--test-params",
                "--devices=cpu",
                "--circuits=" + CIRCUIT,
                "--listen=" + address,
                "--http=" + http,
                "--tls=" + tls,
                "--cluster=" + cluster));
        command.environment()
                .put(
                        "FIL_PROOFS_PARAMETER_CACHE",
                        RealParameters.folder(CIRCUIT).toString());
        started.add(command.directory(home.toFile())
                .redirectOutput(out.toFile())
                .redirectError(log.toFile())
                .start());
        return new RealNode(started.getLast(), address, http, home, out, log);
    }

    private static String nameOf(Path thread) {
        try {
            return Files.readString(thread.resolve("comm"));
        } catch (IOException ended) {
            return "";
        }
    }
}
