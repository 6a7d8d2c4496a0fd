package io.sealgrid.node.internal.lotus;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import io.sealgrid.node.internal.lotus.MinerException.Reason;
import io.sealgrid.proofs.InvalidInputException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** The methods of lotus-miner that a worker calls. Thread-safe. */
public final class Miner implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    /** The values of {@code RunWait} for a call whose result the miner awaits, since before its restart or not. */
    private static final List<Integer> AWAITED = List.of(0, -1);

    /** Such as f01234, whose sectors have that many bytes. */
    record Identity(String actor, long sectorBytes) {}

    private final Map<String, String> environment;
    private final HttpClient http;

    /**
     * The miner is looked for anew at each call, since it may come back on another port or with another token.
     *
     * @throws InvalidInputException if the environment names no miner
     */
    public Miner(Map<String, String> environment) {
        this.environment = environment;
        try {
            MinerAddress.find(environment);
        } catch (MinerException _) {
            // It is known, and may yet start.
        }
        http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }

    MinerAddress address() throws MinerException {
        try {
            return MinerAddress.find(environment);
        } catch (InvalidInputException changed) {
            throw MinerException.away(String.valueOf(changed.getMessage()));
        }
    }

    /** It is another after each start of the miner. */
    String session() throws MinerException, InterruptedException {
        return call("Session").asText();
    }

    /** Also checks that our token has the rights of a worker. */
    Identity identify() throws MinerException, InterruptedException {
        MinerAddress address = address();
        if (!isAdmin(address.token())) {
            throw new MinerException(
                    Reason.BAD_TOKEN, "the token for the miner at %s lacks the right 'admin'".formatted(address));
        }
        String actor = actor();
        return new Identity(actor, call("ActorSectorSize", actor).asLong());
    }

    String actor() throws MinerException, InterruptedException {
        return call("ActorAddress").asText();
    }

    boolean isAdmin(String token) throws MinerException, InterruptedException {
        try {
            return call("AuthVerify", token)
                    .valueStream()
                    .anyMatch(right -> right.asText().equals("admin"));
        } catch (MinerException failure) {
            if (failure.reason == Reason.ERROR) {
                return false;
            }
            throw failure;
        }
    }

    /** The miner calls that address before it answers. */
    void connect(URI worker) throws MinerException, InterruptedException {
        call("WorkerConnect", worker.toString());
    }

    /** The calls of any worker for which it waits. */
    List<JobCall> awaitedCalls() throws MinerException, InterruptedException {
        return call("WorkerJobs")
                .valueStream()
                .flatMap(JsonNode::valueStream)
                .filter(job -> AWAITED.contains(job.path("RunWait").asInt()))
                .flatMap(job -> Stream.of(Task.values())
                        .filter(task -> task.type.equals(job.path("Task").asText()))
                        .flatMap(task -> JobCall.listed(task, job.path("ID")).stream()))
                .toList();
    }

    /** Returns once the miner has the result, from this delivery or an earlier one. */
    void deliver(CallResult result) throws MinerException, InterruptedException {
        try {
            call(result.method(), result.params().toArray());
        } catch (MinerException failure) {
            String message = String.valueOf(failure.getMessage());
            if (!message.contains("already reported") && !message.contains("already has a response")) {
                throw failure;
            }
        }
    }

    @Override
    public void close() {
        http.shutdownNow();
    }

    private JsonNode call(String method, Object... params) throws MinerException, InterruptedException {
        MinerAddress address = address();
        ObjectNode request = JsonRpc.message(JsonRpc.JSON.valueToTree(1)).put("method", JsonRpc.PREFIX + method);
        request.set("params", JsonRpc.JSON.valueToTree(Arrays.asList(params)));
        HttpResponse<String> response = post(address, request.toString());
        if (response.statusCode() == 401) {
            throw new MinerException(Reason.BAD_TOKEN, "the miner at %s refuses the token".formatted(address));
        }
        JsonNode answer = parse(response.body())
                .orElseThrow(
                        () -> MinerException.away("%s is not a miner's API: it answers with status %d, and no JSON-RPC"
                                .formatted(address, response.statusCode())));
        if (answer.hasNonNull("error")) {
            String message = answer.at("/error/message").asText().replace(address.token(), "TOKEN");
            throw new MinerException(
                    response.statusCode() == 200 ? Reason.ERROR : Reason.AWAY,
                    "the miner at %s answers %s with: %s".formatted(address, method, message));
        }
        return answer.path("result");
    }

    /** A request's own timeout would not cover the body of the answer. */
    private HttpResponse<String> post(MinerAddress address, String body) throws MinerException, InterruptedException {
        Future<HttpResponse<String>> response = http.sendAsync(
                HttpRequest.newBuilder(address.rpc())
                        .header("Authorization", "Bearer " + address.token())
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        try {
            return response.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        } catch (TimeoutException _) {
            throw MinerException.away(
                    "the miner at %s has not answered in %d s".formatted(address, TIMEOUT.toSeconds()));
        } catch (ExecutionException failure) {
            String cause = failure.getCause() instanceof ConnectException
                    ? "no connection"
                    : Throwables.getRootCause(failure).getMessage();
            throw MinerException.away("cannot reach the miner at %s: %s".formatted(address, cause));
        } finally {
            response.cancel(true);
        }
    }

    private static Optional<JsonNode> parse(String answer) {
        try {
            return Optional.of(JsonRpc.JSON.readTree(answer)).filter(json -> json.has("jsonrpc"));
        } catch (JsonProcessingException _) {
            return Optional.empty();
        }
    }
}
