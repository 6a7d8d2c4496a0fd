package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.hash.Hashing;
import com.google.common.net.HostAndPort;
import com.google.protobuf.ByteString;
import com.google.protobuf.Empty;
import io.sealgrid.client.cluster.ClusterSettings;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.client.security.Credentials;
import io.sealgrid.client.security.Security;
import io.sealgrid.node.gateway.wire.GetStatusResponse;
import io.sealgrid.node.gateway.wire.ProveRequest;
import io.sealgrid.node.gateway.wire.ProveResponse;
import io.sealgrid.node.server.Node;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.GatewayClient;
import io.sealgrid.node.testing.Http;
import io.sealgrid.node.testing.TestCertificates;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

@Timeout(300)
class GatewayCommandTest {
    private static final Path PYTHON = Path.of("/usr/bin/python3");

    /** Does what systemd does for a socket unit, and then becomes the command. */
    private static final String SUPERVISOR = """
            import os, socket, sys
            listener = socket.socket(socket.AF_UNIX)
            listener.bind(sys.argv[1])
            listener.listen()
            assert listener.fileno() == 3
            listener.set_inheritable(True)
            print(flush=True)
            os.execve(sys.argv[2], sys.argv[2:], dict(os.environ, LISTEN_FDS="1", LISTEN_PID=str(os.getpid())))
            """;

    @TempDir
    Path folder;

    @Test
    void itAnswersOnAnInheritedSocketWithoutAFarmAndLeavesTheSocketBehind() throws Exception {
        assumeTrue(Files.isExecutable(PYTHON), "needs python3");
        ReferenceFiles.writeVerifyingKey("snap-2KiB", folder);
        Path socket = folder.resolve("socket");
        Path log = folder.resolve("log");
        List<String> command = new ArrayList<>(List.of(PYTHON.toString(), "-c", SUPERVISOR, socket.toString()));
        command.addAll(NodeProcess.java(folder, "-XX:TieredStopAtLevel=1", Main.class.getName(), "gateway"));
        command.addAll(List.of("--params=" + folder, "--test-params", "--cluster=" + TestFarm.freeAddress()));
        Process gateway =
                new ProcessBuilder(command).redirectError(log.toFile()).start();
        try (GatewayClient curio = new GatewayClient("unix://" + socket)) {
            assertThat(gateway.getInputStream().read()).isEqualTo('\n');
            Future<ProveResponse> early = curio.start(
                    "Prove",
                    ProveRequest.newBuilder().setSubmit(GatewayClient.request("snap-2KiB")),
                    ProveResponse.getDefaultInstance());
            TestFarm.await(
                    () -> curio
                            .call("GetStatus", Empty.newBuilder(), GetStatusResponse.getDefaultInstance())
                            .getQueuesList()
                            .stream()
                            .anyMatch(queue -> queue.getPending() == 1));

            gateway.toHandle().destroy();

            assertThatThrownBy(early::get).hasMessageContaining("UNAVAILABLE: the gateway is stopping");
            assertThat(gateway.waitFor()).as(Files.readString(log)).isZero();
            assertThat(log).content().contains("jobs of [porep-2KiB, window-2KiB, winning-2KiB] will fail");
            assertThat(socket).exists();
        } finally {
            gateway.destroyForcibly();
        }
    }

    @Test
    void aBurstOfCompressedJobsFitsTheHeapAndAPoStHasThePatienceThatIsSet() throws Exception {
        ReferenceFiles.writeVerifyingKey("porep-2KiB", folder);
        ByteString packed = withLargestDictionary(ReferenceFiles.job("sealed-2KiB-ni"));
        String address = TestFarm.freeAddress().toString();
        Path log = folder.resolve("log");
        List<String> command = NodeProcess.java(
                folder,
                "-XX:TieredStopAtLevel=1",
                "-Xmx256m",
                "-XX:ActiveProcessorCount=32",
                "-XX:+UseSerialGC",
                "-XX:+ExitOnOutOfMemoryError",
                Main.class.getName(),
                "gateway",
                "--listen=" + address,
                "--settings=" + Files.writeString(folder.resolve("conf"), "window-patience = 1"));
        command.addAll(List.of("--params=" + folder, "--test-params", "--cluster=" + TestFarm.freeAddress()));

        Process gateway =
                new ProcessBuilder(command).redirectError(log.toFile()).start();
        try (GatewayClient curio = new GatewayClient(address)) {
            while (gateway.isAlive() && !Files.readString(log).contains("listening on")) {
                Thread.sleep(50);
            }
            List<Future<ProveResponse>> calls = IntStream.range(0, 40)
                    .mapToObj(i -> curio.prove(GatewayClient.sealed("sealed-2KiB", 0)
                            .setVanillaProof(packed)
                            .setRequestId("call " + i)
                            .setMinerId(7)))
                    .toList();

            for (Future<ProveResponse> call : calls) {
                assertThat(call.get().getResult().getErrorMessage()).contains("wrong miner");
            }
            assertThat(curio.prove(GatewayClient.request("window-2KiB"))
                            .get()
                            .getResult()
                            .getErrorMessage())
                    .startsWith("no device has served window-2KiB for 1 s");
        } finally {
            gateway.destroyForcibly();
        }
    }

    @Test
    void itsHttpPagesTellWhatIsServedWhatWaitsAndWhatFailed() throws Exception {
        ReferenceFiles.writeVerifyingKey("porep-2KiB", folder);
        ReferenceFiles.writeVerifyingKey("window-2KiB", folder);
        TestCertificates ca = new TestCertificates(folder);
        HostAndPort farm = TestFarm.freeAddress();
        HostAndPort listen = TestFarm.freeAddress();
        HostAndPort http = TestFarm.freeAddress();
        ClusterSettings settings =
                new ClusterSettings(Optional.empty(), List.of(farm), Security.tls(Credentials.read(ca.issue("node"))));
        try (Background gateway = new Background(
                        "gateway",
                        "--params=" + folder,
                        "--test-params",
                        "--cluster=" + farm,
                        "--tls=" + ca.issue("gateway"),
                        "--listen=" + listen,
                        "--http=" + http,
                        "--window-patience=2");
                GatewayClient curio = new GatewayClient(listen.toString())) {
            gateway.awaitListening(listen);
            assertThat(Http.get(http, "/healthz").status()).isEqualTo(200);
            assertThat(Http.get(http, "/readyz")).isEqualTo(new Http(503, "joining\n"));

            try (Node _ = Node.start(TestFarm.plan(
                    () -> Membership.node(settings, Optional.of(farm)),
                    (circuit, _) -> TestFarm.hollowKey(circuit),
                    TestFarm::randomBlinding,
                    new ForgingDevice("GPU-0", 1)))) {
                TestFarm.await(() -> Http.get(http, "/readyz").status() == 200);
                Future<ProveResponse> post = curio.prove(GatewayClient.request("window-2KiB"));
                TestFarm.await(() -> metrics(http).contains("_circuit_jobs{circuit=\"window-2KiB\"} 1.0"));
                assertThat(metrics(http)).doesNotContain("_oldest_job_seconds{kind=\"window\"} 0.0\n");
                post.get();

                assertThat(metrics(http))
                        .contains(
                                "\nsealgrid_gateway_ready 1.0",
                                "_circuit_served{circuit=\"porep-2KiB\"} 1.0",
                                "_circuit_served{circuit=\"window-2KiB\"} 0.0",
                                "_jobs_total{kind=\"window\",outcome=\"failed\"} 1.0",
                                "_oldest_job_seconds{kind=\"window\"} 0.0\n",
                                "\nsealgrid_certificate_expiry_timestamp_seconds ")
                        .doesNotContain("sealgrid_ready");
            }
            TestFarm.await(() -> Http.get(http, "/readyz").equals(new Http(503, "not serving\n")));
        }
    }

    @Test
    void mistakesShowAtTheStart() throws IOException {
        for (String command : List.of("gateway", "damocles")) {
            assertRefused("has no .params file", command, "--params", folder);
            assertRefused("has no .vk file", command, "--params", folder, "--cluster", TestFarm.freeAddress());
        }
        ReferenceFiles.writeVerifyingKey("porep-2KiB", folder);
        String farm = "--cluster=" + TestFarm.freeAddress();
        assertRefused("digest", "damocles", "--params", folder, farm);
        assertRefused("digest", "gateway", "--params", folder, farm);
        assertRefused("fallback", "gateway", "--params", folder, farm, "--test-params", "--circuits=window-2KiB");
        assertRefused("neither HOST:PORT nor unix:PATH", "gateway", "--listen=9820");
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Run run = Run.of(
                    "gateway", "--params", folder, "--test-params", farm, "--listen=127.0.0.1:" + taken.getLocalPort());
            assertThat(run.err()).contains("cannot listen on 127.0.0.1:", "in use");
            run = Run.of(
                    "gateway", "--params", folder, "--test-params", farm, "--http=127.0.0.1:" + taken.getLocalPort());
            assertThat(run.err()).startsWith("sealgrid: cannot serve HTTP on 127.0.0.1:");
        }
    }

    private static String metrics(HostAndPort http) {
        return Http.get(http, "/metrics").body();
    }

    /** As after {@code xz -9}, the decoder takes 64 MiB. Only the header says so, which spares the encoder's 674 MiB. */
    private static ByteString withLargestDictionary(byte[] content) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream xz = new XZOutputStream(packed, new LZMA2Options(0))) {
            xz.write(content);
        }
        // The block's header lies at 12: eight bytes, of which the fifth codes the dictionary, and their CRC.
        ByteBuffer file = ByteBuffer.wrap(packed.toByteArray())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(16, (byte) 28);
        return ByteString.copyFrom(
                file.putInt(20, Hashing.crc32().hashBytes(file.array(), 12, 8).asInt()));
    }

    private static void assertRefused(String cause, Object... args) {
        Run run = Run.of(args);
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(cause);
        assertThat(run.out()).isEmpty();
    }
}
