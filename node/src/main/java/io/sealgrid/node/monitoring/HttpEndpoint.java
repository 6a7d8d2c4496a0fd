package io.sealgrid.node.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Serves a few read-only pages. It reads no request body and takes no parameter. */
public final class HttpEndpoint implements AutoCloseable {
    private static final String PLAIN_TEXT = "text/plain; charset=utf-8";
    private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";
    private static final int NO_BODY = -1;

    /** Seconds, seconds and a count. The JDK's server has no limits by default, and no other way to set them. */
    private static final Map<String, String> LIMITS = Map.of(
            "sun.net.httpserver.maxReqTime", "10",
            "sun.net.httpserver.maxRspTime", "30",
            "jdk.httpserver.maxConnections", "100");

    private record Page(int status, String type, String text) {
        static Page plain(int status, String line) {
            return new Page(status, PLAIN_TEXT, line + "\n");
        }
    }

    private final HttpServer server;

    private HttpEndpoint(HttpServer server) {
        this.server = server;
    }

    public static HttpEndpoint open(HostAndPort address, Monitor monitor, Optional<Instant> certificateExpiry)
            throws IOException {
        return open(address, new NodeMetrics(monitor)::scrape, monitor::state, certificateExpiry);
    }

    /** For any process, whose own metrics are added to those given. It takes work while its state is "ready". */
    public static HttpEndpoint open(
            HostAndPort address, Supplier<String> metrics, Supplier<String> state, Optional<Instant> certificateExpiry)
            throws IOException {
        LIMITS.forEach(System.getProperties()::putIfAbsent);
        ProcessMetrics process = new ProcessMetrics(certificateExpiry);
        Map<String, Supplier<Page>> pages = Map.of(
                "/metrics", () -> new Page(200, PROMETHEUS_TEXT, metrics.get() + process.scrape()),
                "/healthz", () -> Page.plain(200, "alive"),
                "/readyz", () -> readiness(state.get()));
        HttpServer server = HttpServer.create();
        try {
            server.bind(new InetSocketAddress(address.getHost(), address.getPort()), 0);
        } catch (IOException failure) {
            server.stop(0);
            throw new IOException("cannot serve HTTP on %s: %s".formatted(address, failure.getMessage()), failure);
        }
        server.setExecutor(Thread::startVirtualThread);
        server.createContext("/", exchange -> answer(exchange, pages));
        server.start();
        return new HttpEndpoint(server);
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private static Page readiness(String state) {
        return Page.plain(state.equals(Monitor.READY) ? 200 : 503, state);
    }

    private static void answer(HttpExchange exchange, Map<String, Supplier<Page>> pages) throws IOException {
        try (exchange) {
            boolean head = exchange.getRequestMethod().equals("HEAD");
            Page page = head || exchange.getRequestMethod().equals("GET")
                    ? pages.getOrDefault(
                                    exchange.getRequestURI().getPath(),
                                    () -> Page.plain(404, "try /metrics, /healthz or /readyz"))
                            .get()
                    : Page.plain(405, "only GET and HEAD are served");
            byte[] body = page.text().getBytes(UTF_8);
            exchange.getResponseHeaders().set("Allow", "GET, HEAD");
            exchange.getResponseHeaders().set("Content-Type", page.type());
            exchange.sendResponseHeaders(page.status(), head ? NO_BODY : body.length);
            if (!head) {
                exchange.getResponseBody().write(body);
            }
        }
    }
}
