package io.sealgrid.node.internal.lotus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.ByteSource;
import com.google.common.io.ByteStreams;
import com.google.common.net.HostAndPort;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers the miner. After a job call that is refused or cut off, the miner fails that job until it restarts. */
final class RpcServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RpcServer.class);
    private static final String PATH = "/rpc/v0";
    private static final String SESSION = "session=";

    /** Lotus' {@code WorkerAPIVersion0}, 1.7.0. */
    private static final int VERSION = 0x01_07_00;

    /** More than any request but a job has. */
    private static final int SMALL_BYTES = 16 << 10;

    private static final int BACKLOG = 4096;

    /** Times are in seconds. They hold for all servers of the JVM, and those meant for metrics would cut an upload. */
    private static final Map<String, String> LIMITS = Map.of(
            "sun.net.httpserver.maxReqTime", "1800",
            "sun.net.httpserver.maxRspTime", "1800",
            "jdk.httpserver.maxConnections", "10000",
            // Else it would wait for the start of a stranger's body.
            "sun.net.httpserver.drainAmount", "0");

    /** What the server answers from. */
    record Backing(MinerTokens tokens, Sessions sessions, Calls calls, Keys keys, String hostname) {}

    private record Answer(int status, String text) {
        static Answer of(JsonNode id, Object result) {
            return new Answer(200, JsonRpc.result(id, result).toString());
        }
    }

    private final HttpServer server;
    private final Backing backing;
    private final AtomicInteger jobsArriving = new AtomicInteger();
    private volatile long lastJobNanos = System.nanoTime();

    /** Takes the address. Callers wait until {@link #start}. */
    RpcServer(HostAndPort address, Backing backing) throws IOException {
        this.backing = backing;
        setLimits();
        server = HttpServer.create();
        try {
            server.bind(new InetSocketAddress(address.getHost(), address.getPort()), BACKLOG);
        } catch (IOException failure) {
            server.stop(0);
            throw new IOException("cannot listen on %s: %s".formatted(address, failure.getMessage()), failure);
        }
        // Virtual threads are not preempted, and the miner gives its heartbeat only 5 s.
        server.setExecutor(Thread.ofPlatform().daemon().name("sealgrid-lotus-rpc")::start);
        server.createContext("/", this::serve);
    }

    /** It counts only before the JVM's first server is made. */
    static void setLimits() {
        LIMITS.forEach(System.getProperties()::putIfAbsent);
    }

    static URI url(HostAndPort address, Session session) {
        return URI.create("http://" + address + PATH + "?" + SESSION + session.id());
    }

    void start() {
        server.start();
    }

    boolean hasHadNoJobFor(Duration time) {
        return jobsArriving.get() == 0 && System.nanoTime() - lastJobNanos > time.toNanos();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Answer answer = admit(exchange);
            byte[] body = (answer.text() + "\n").getBytes(UTF_8);
            // Go does not repeat a POST that meets a connection as it is closed for being idle.
            exchange.getResponseHeaders().set("Connection", "close");
            exchange.getResponseHeaders()
                    .set("Content-Type", answer.text().startsWith("{") ? "application/json" : "text/plain");
            boolean head = exchange.getRequestMethod().equals("HEAD");
            exchange.sendResponseHeaders(answer.status(), head ? -1 : body.length);
            if (!head) {
                exchange.getResponseBody().write(body);
                exchange.getResponseBody().flush();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private Answer admit(HttpExchange exchange) throws IOException, InterruptedException {
        String authorization = exchange.getRequestHeaders().getFirst("Authorization");
        try {
            if (!backing.tokens().admit(Objects.requireNonNullElse(authorization, ""))) {
                return new Answer(401, "this needs a token of the miner, with the right 'admin'");
            }
        } catch (MinerException _) {
            return new Answer(503, "the miner cannot be asked about this token");
        }
        URI target = exchange.getRequestURI();
        if (!exchange.getRequestMethod().equals("POST") || !PATH.equals(target.getPath())) {
            return new Answer(404, "only POST " + PATH + " is served");
        }
        Optional<UUID> session = Optional.ofNullable(target.getQuery())
                .map(query -> JobCall.uuid(query.replace(SESSION, "")).orElse(Session.CLOSED.id()));
        InputStream in = exchange.getRequestBody();
        byte[] start = in.readNBytes(SMALL_BYTES);
        RequestHead head = RequestHead.read(ByteSource.wrap(start));
        return start.length < SMALL_BYTES && head.task().isEmpty() ? tell(head, session) : take(start, in, session);
    }

    /** One over the limit is accepted too, and fails once it is read. */
    private Answer take(byte[] start, InputStream rest, Optional<UUID> session) throws IOException {
        jobsArriving.incrementAndGet();
        try {
            InputStream request = new SequenceInputStream(
                    new ByteArrayInputStream(start),
                    CloseShieldInputStream.wrap(ByteStreams.limit(rest, CallPayload.MAX_BYTES + 1 - start.length)));
            Calls.Received received = backing.calls().receive(request, session);
            rest.transferTo(OutputStream.nullOutputStream());
            return received.call()
                    .map(call -> Answer.of(received.head().id(), call.callId()))
                    .orElseGet(() -> tell(received.head(), session));
        } catch (IOException failure) {
            LOG.error(
                    "a call has broken off: {}; if the miner still runs, restart it, or it keeps failing that job",
                    failure.getMessage());
            throw failure;
        } finally {
            lastJobNanos = System.nanoTime();
            jobsArriving.decrementAndGet();
        }
    }

    private Answer tell(RequestHead head, Optional<UUID> id) {
        Session session = backing.sessions().find(id);
        return switch (head.method()) {
            case "Filecoin.Version" -> Answer.of(head.id(), VERSION);
            case "Filecoin.Session" -> Answer.of(head.id(), backing.sessions().heartbeat(id));
            case "Filecoin.Info" -> Answer.of(head.id(), session.info(backing.hostname(), backing.keys()));
            case "Filecoin.TaskTypes" -> Answer.of(head.id(), session.taskTypes());
            case "Filecoin.Paths" -> Answer.of(head.id(), List.of());
            case "" ->
                new Answer(
                        400,
                        JsonRpc.error(head.id(), -32600, "this is no JSON-RPC request")
                                .toString());
            default ->
                new Answer(
                        500,
                        JsonRpc.error(head.id(), -32601, "this worker has no such method")
                                .toString());
        };
    }
}
