package io.sealgrid.node.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.HostAndPort;
import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.client.security.Pem;
import io.sealgrid.node.internal.web.ConsoleServer;
import io.sealgrid.node.internal.web.Exposure;
import io.sealgrid.node.internal.web.Login;
import io.sealgrid.node.testing.TestCertificates;
import io.sealgrid.node.testing.TestFarm;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Map;
import java.util.Optional;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** These consoles have no farm, so a request that is let in gets status 503. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ConsoleAccessTest {
    private static final String TOKEN = "0123456789abcdef";
    private static final Optional<Login> LOGIN = Optional.of(new Login(TOKEN));
    private static final String HOST = "Host: localhost";
    private static final String BEARER = "Authorization: Bearer " + TOKEN;
    private static final String PAUSE = "{\"node\":\"a\"}";

    private final HostAndPort address = TestFarm.freeAddress();
    private final HostAndPort everywhere = HostAndPort.fromParts("0.0.0.0", address.getPort());
    private SocketFactory sockets = SocketFactory.getDefault();

    @TempDir
    Path folder;

    @Test
    void withoutATokenNobodyActs() throws IOException {
        try (ConsoleServer _ = start(new Exposure(address, Optional.empty(), Optional.empty(), false))) {
            assertThat(send("GET /api/session", "", HOST)).contains("\"read_only\":true");
            assertThat(send("GET /api/overview", "", HOST)).startsWith("503");
            assertThat(send("POST /api/pause", PAUSE, HOST, "Authorization: Bearer "))
                    .startsWith("403");
            assertThat(send("POST /api/login", "{\"token\":\"\"}", HOST)).startsWith("403");
        }
    }

    @Test
    void anActionNeedsTheTokenOrALiveSessionAndThisSite() throws IOException {
        try (ConsoleServer _ = start(new Exposure(address, LOGIN, Optional.empty(), false))) {
            String login = send("POST /api/login", "{\"token\":\"" + TOKEN + "\"}", HOST);
            String session = "Sealgrid-Session: " + login.replaceFirst("(?s).*\"session\":\"(\\w+).*", "$1");

            assertThat(login).doesNotContainIgnoringCase("Set-Cookie").doesNotContain(TOKEN);
            assertThat(send("POST /api/pause", PAUSE, HOST)).startsWith("401");
            assertThat(send("POST /api/pause", PAUSE, HOST, BEARER)).startsWith("503");
            assertThat(send("POST /api/pause", PAUSE, HOST, session)).startsWith("503");
            assertThat(send("POST /api/pause", "[", HOST, session)).startsWith("400");
            assertThat(send("POST /api/login", " ".repeat(5000), HOST)).startsWith("413");
            assertThat(send("GET /api/pause", "", HOST, session)).startsWith("404");
            assertThat(send("POST /api/pause", PAUSE, HOST, session, "Sec-Fetch-Site: cross-site"))
                    .startsWith("403");
            assertThat(send("GET /api/jobs", "", "Host: other.example")).startsWith("421");
            assertThat(send("POST /api/logout", "", HOST, session)).startsWith("200");
            assertThat(send("POST /api/pause", PAUSE, HOST, session)).startsWith("401");
            assertThat(send("GET /", "", HOST)).contains("default-src 'self'", "frame-ancestors 'none'");
            assertThat(send("GET /Routes.class", "", HOST)).startsWith("404");
        }
    }

    @Test
    void beyondLoopbackEvenLookingNeedsTheLoginOverHttps() throws Exception {
        Path member = new TestCertificates(folder).issue("console");
        KeyStore trusted = KeyStore.getInstance("JKS");
        trusted.load(null, null);
        trusted.setCertificateEntry(
                "ca", Pem.certificates(member.resolve("ca.crt")).getFirst());
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        sockets = tls.getSocketFactory();
        KeyStore key = Exposure.httpsKey(member.resolve("tls.crt"), member.resolve("tls.key"));

        try (ConsoleServer _ = start(new Exposure(everywhere, LOGIN, Optional.of(key), false))) {
            assertThat(send("GET /", "", "Host: farm.example")).startsWith("200");
            assertThat(send("GET /api/usage.csv", "", HOST)).startsWith("401");
            assertThat(send("GET /api/usage.csv", "", HOST, BEARER)).startsWith("503");
        }
    }

    @Test
    void behindAProxyAnyNameWillDoAndActionsStillNeedTheLogin() throws IOException {
        try (ConsoleServer _ = start(new Exposure(address, LOGIN, Optional.empty(), true))) {
            assertThat(send("GET /api/overview", "", "Host: farm.example")).startsWith("503");
            assertThat(send("POST /api/pause", PAUSE, "Host: farm.example")).startsWith("401");
        }
    }

    @Test
    void aNodesInsecureSettingOpensNothing() throws IOException {
        Path token = Files.writeString(folder.resolve("token"), TOKEN);

        Run run = Run.in(
                Map.of("SEALGRID_INSECURE", "true"),
                "console",
                "--listen=" + everywhere,
                "--token-file=" + token,
                "--cluster=" + TestFarm.freeAddress());

        assertThat(run.err()).contains("is beyond loopback", "--https-cert");
        assertThat(run.status()).isEqualTo(2);
    }

    @Test
    void aShortTokenIsRefusedAndNotShown() throws IOException {
        Path token = Files.writeString(folder.resolve("token"), "sesame\n");

        Run run = Run.of(
                "console", "--listen=" + address, "--token-file=" + token, "--cluster=" + TestFarm.freeAddress());

        assertThat(run.err()).contains("16 or more").doesNotContain("sesame");
        assertThat(run.status()).isEqualTo(2);
    }

    private static ConsoleServer start(Exposure exposure) throws IOException {
        return ConsoleServer.start(exposure, () -> {
            throw new ClusterException("this test has no farm");
        });
    }

    /** The answer from its status on. The JDK's client would not let a test choose the host's name. */
    private String send(String request, String body, String... headers) throws IOException {
        try (Socket socket = sockets.createSocket(address.getHost(), address.getPort())) {
            socket.getOutputStream()
                    .write(String.join(
                                    "\r\n",
                                    request + " HTTP/1.1",
                                    String.join("\r\n", headers),
                                    "Connection: close",
                                    "Content-Length: " + body.length(),
                                    "",
                                    body)
                            .getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8).substring("HTTP/1.1 ".length());
        }
    }
}
