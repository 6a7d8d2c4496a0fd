package io.sealgrid.node.internal.lotus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.ByteSource;
import com.google.common.net.HostAndPort;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.sealgrid.node.testing.TestFarm;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for lotus-miner, with the rules that matter to a worker: resources are read once, a session's calls count until they
 * return, a restart forgets sessions but not calls, and a job has one try. Thread-safe.
 */
public final class MinerDouble implements AutoCloseable {
    public static final String ADMIN_TOKEN = "eyJh.operators-admin-token.c2ln";
    public static final String READ_TOKEN = "eyJh.read-only-token.c2ln";

    /** The one that it mints for its calls to workers. */
    public static final String OWN_TOKEN = "eyJh.miners-own-token.c2ln";

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Map<String, List<String>> RIGHTS = Map.of(
            ADMIN_TOKEN, List.of("read", "write", "sign", "admin"),
            OWN_TOKEN, List.of("admin"),
            READ_TOKEN, List.of("read"));

    /** Its proof fails with the worker's message, or with an {@link IOException} if the call was refused. */
    private record Work(MinerJob job, CompletableFuture<byte[]> proof) {}

    private record Worker(String session, URI url, JsonNode info, List<Work> running) {
        int limit(String task, int proofType) {
            JsonNode resources = info.required("Resources");
            JsonNode need = resources.required("Resources").path(task).path(String.valueOf(proofType));
            boolean fits = need.path("MinMemory").asLong()
                    <= resources.required("MemPhysical").asLong();
            return fits ? need.path("MaxConcurrent").asInt() : 0;
        }
    }

    private final HostAndPort address = TestFarm.freeAddress();
    private final long sectorBytes;
    private final Queue<Work> queue = new ConcurrentLinkedQueue<>();
    private final List<Worker> workers = new CopyOnWriteArrayList<>();
    private final Map<JsonNode, Work> awaited = new ConcurrentHashMap<>();
    private final Map<JsonNode, CompletableFuture<JsonNode>> returns = new ConcurrentHashMap<>();
    private final AtomicInteger inFlight = new AtomicInteger();
    private final AtomicInteger peak = new AtomicInteger();
    private final Thread scheduler;
    private volatile @Nullable HttpServer server;
    private volatile String session = "";
    private volatile String actor = "f01000";
    private volatile boolean losesNextAnswer;

    public MinerDouble(long sectorBytes, Duration heartbeat) throws IOException {
        this.sectorBytes = sectorBytes;
        LotusWorker.allowLongUploads();
        start();
        scheduler = Thread.ofPlatform().daemon().start(() -> {
            try {
                while (true) {
                    workers.forEach(this::schedule);
                    Thread.sleep(heartbeat);
                }
            } catch (InterruptedException _) {
                // It is closed.
            }
        });
    }

    public Map<String, String> environment(String token) {
        return Map.of("MINER_API_INFO", "%s:/ip4/127.0.0.1/tcp/%d/http".formatted(token, address.getPort()));
    }

    /** Queues the job for the scheduler. */
    public CompletableFuture<byte[]> seal(MinerJob job) {
        Work work = new Work(job, new CompletableFuture<>());
        queue.add(work);
        return work.proof();
    }

    /** Sends the job at once, whatever the worker has offered, and returns once the call is answered. */
    public CompletableFuture<byte[]> send(MinerJob job, HostAndPort worker) {
        Work work = new Work(job, new CompletableFuture<>());
        count();
        call(URI.create("http://" + worker + "/rpc/v0"), work);
        return work.proof();
    }

    /** The jobs like this one that its sessions take together. */
    public int limit(MinerJob job) {
        return workers.stream()
                .mapToInt(worker -> worker.limit(job.task(), job.proofType()))
                .sum();
    }

    public int sessions() {
        return workers.size();
    }

    /** The calls that have been answered, and not returned. */
    public int awaited() {
        return awaited.size();
    }

    public int queued() {
        return queue.size();
    }

    /** The most jobs in flight since the last look. */
    public int takePeak() {
        return peak.getAndSet(inFlight.get());
    }

    /** It will take the next result, and break the connection. */
    public void loseNextAnswer() {
        losesNextAnswer = true;
    }

    /** Another miner now answers at this address. */
    void restartAs(String other) throws IOException {
        kill();
        actor = other;
        start();
    }

    public void start() throws IOException {
        session = UUID.randomUUID().toString();
        HttpServer fresh = HttpServer.create(new InetSocketAddress(address.getHost(), address.getPort()), 1000);
        // Virtual threads are not preempted, and those of a benchmark's nodes would keep it from answering.
        fresh.setExecutor(Thread.ofPlatform().daemon()::start);
        fresh.createContext("/rpc/v0", this::serve);
        fresh.start();
        server = fresh;
    }

    public void kill() {
        Objects.requireNonNull(server).stop(0);
        workers.clear();
    }

    @Override
    public void close() {
        scheduler.interrupt();
        kill();
    }

    private void schedule(Worker worker) {
        try {
            if (!ask(worker.url(), "Session").asText().equals(worker.session())) {
                workers.remove(worker);
                return;
            }
            worker.running().removeIf(work -> work.proof().isDone());
            for (Work work : List.copyOf(queue)) {
                MinerJob job = work.job();
                if (worker.running().size() < worker.limit(job.task(), job.proofType())
                        && ask(worker.url(), "TaskTypes").has(job.task())) {
                    queue.remove(work);
                    worker.running().add(work);
                    count();
                    Thread.ofPlatform().daemon().start(() -> call(worker.url(), work));
                }
            }
        } catch (IOException _) {
            // A worker that does not answer is passed over.
        }
    }

    private void count() {
        peak.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
    }

    private void call(URI url, Work work) {
        try {
            JsonNode id = post(url, work.job().request());
            awaited.put(id, work);
            var _ = returned(id).thenAccept(request -> finish(id, work, request));
        } catch (IOException refused) {
            inFlight.decrementAndGet();
            work.proof().completeExceptionally(refused);
        }
    }

    private void finish(JsonNode id, Work work, JsonNode request) {
        awaited.remove(id);
        inFlight.decrementAndGet();
        JsonNode params = request.required("params");
        if (!request.required("method")
                .asText()
                .equals("Filecoin.Return" + work.job().method())) {
            work.proof().completeExceptionally(new IOException("the result came by " + request.get("method")));
        } else if (params.required(2).isNull()) {
            work.proof().complete(Base64.getDecoder().decode(params.required(1).asText()));
        } else {
            work.proof()
                    .completeExceptionally(new IllegalStateException(
                            params.requiredAt("/2/Message").asText()));
        }
    }

    private CompletableFuture<JsonNode> returned(JsonNode id) {
        return returns.computeIfAbsent(id, _ -> new CompletableFuture<>());
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            String token = Objects.toString(exchange.getRequestHeaders().getFirst("Authorization"));
            if (!RIGHTS.containsKey(token.replace("Bearer ", ""))) {
                exchange.sendResponseHeaders(401, -1);
                return;
            }
            JsonNode request = JSON.readTree(exchange.getRequestBody().readAllBytes());
            Map<String, Object> answer = new HashMap<>(Map.of("jsonrpc", "2.0", "id", request.required("id")));
            try {
                answer.put("result", run(request));
            } catch (IOException failure) {
                answer.put("error", Map.of("code", 1, "message", String.valueOf(failure.getMessage())));
            }
            if (losesNextAnswer && request.required("method").asText().contains("Return")) {
                losesNextAnswer = false;
                return;
            }
            byte[] body = JSON.writeValueAsBytes(answer);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private Object run(JsonNode request) throws IOException {
        JsonNode first = request.required("params").path(0);
        return switch (request.required("method").asText().replace("Filecoin.", "")) {
            case "Session" -> session;
            case "ActorAddress" -> actor;
            case "ActorSectorSize" -> sectorBytes;
            case "AuthVerify" -> {
                if (!RIGHTS.containsKey(first.asText())) {
                    throw new IOException("JWT Verification failed");
                }
                yield Objects.requireNonNull(RIGHTS.get(first.asText()));
            }
            case "WorkerConnect" -> connect(URI.create(first.asText()));
            case "WorkerJobs" ->
                Map.of(
                        new UUID(0, 0),
                        awaited.entrySet().stream()
                                .map(call -> Map.of(
                                        "ID",
                                        call.getKey(),
                                        "Task",
                                        call.getValue().job().task(),
                                        "RunWait",
                                        -1))
                                .toList());
            case "ReturnSealCommit2", "ReturnProveReplicaUpdate2" -> {
                if (!returned(first).complete(request)) {
                    throw new IOException("result for call " + first + " already reported");
                }
                yield JSON.nullNode();
            }
            default -> throw new IOException("no such method");
        };
    }

    private JsonNode connect(URI url) throws IOException {
        if (ask(url, "Version").asInt() >> 8 != 0x0107) {
            throw new IOException("unsupported worker api version");
        }
        String id = ask(url, "Session").asText();
        if (id.equals(new UUID(0, 0).toString())) {
            throw new IOException("worker already closed");
        }
        workers.add(new Worker(id, url, ask(url, "Info"), new ArrayList<>()));
        return JSON.nullNode();
    }

    private static JsonNode ask(URI url, String method) throws IOException {
        String request = "{\"jsonrpc\":\"2.0\",\"id\":8,\"method\":\"Filecoin.%s\",\"params\":[]}".formatted(method);
        return post(url, ByteSource.wrap(request.getBytes(UTF_8)));
    }

    private static JsonNode post(URI url, ByteSource request) throws IOException {
        HttpURLConnection http = (HttpURLConnection) url.toURL().openConnection();
        http.setRequestProperty("Authorization", "Bearer " + OWN_TOKEN);
        http.setDoOutput(true);
        http.setFixedLengthStreamingMode(request.size());
        try (OutputStream out = http.getOutputStream()) {
            request.copyTo(out);
        }
        try (InputStream in = http.getInputStream()) {
            JsonNode answer = JSON.readTree(in);
            if (answer.has("error") || answer.path("id").asInt() != 8) {
                throw new IOException("the worker answers " + answer);
            }
            return answer.required("result");
        }
    }
}
