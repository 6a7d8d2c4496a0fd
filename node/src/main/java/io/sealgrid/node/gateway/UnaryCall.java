package io.sealgrid.node.gateway;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.sealgrid.client.FarmException;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.internal.concurrent.Completions;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One call with one message each way. gRPC holds a message in memory from when it is asked for until it has been read, so a
 * call asks only once it has one of a few places. Until then, flow control leaves the rest of it with the sender.
 */
final class UnaryCall extends ServerCall.Listener<InputStream> {
    private static final Logger LOG = LoggerFactory.getLogger(UnaryCall.class);
    private static final int SMALL_BYTES = 16 << 10;

    /** What a method does. The stream is valid until it returns; the future is cancelled if the caller goes away. */
    @FunctionalInterface
    interface Method {
        CompletableFuture<? extends Message> start(InputStream request) throws IOException;
    }

    private final Method method;
    private final CompletableFuture<Void> received = new CompletableFuture<>();
    private final CompletableFuture<Message> reply = new CompletableFuture<>();

    private UnaryCall(Method method) {
        this.method = method;
    }

    /** A sender that stalls for longer than the patience loses its place and its call. */
    static UnaryCall start(ServerCall<InputStream, Message> call, Method method, Lane places, Duration patience) {
        UnaryCall started = new UnaryCall(method);
        var _ = started.reply.whenComplete((reply, failure) -> {
            started.received.complete(null);
            if (failure == null) {
                call.sendHeaders(new Metadata());
                call.sendMessage(reply);
            }
            call.close(failure == null ? Status.OK : statusOf(failure), new Metadata());
        });
        var _ = places.claim(1, 0, started.received).thenRun(() -> {
            var _ = started.received
                    .orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS)
                    .whenComplete((_, late) -> {
                        if (late != null) {
                            started.reply.completeExceptionally(late);
                        }
                    });
            call.request(1);
        });
        return started;
    }

    CompletableFuture<Message> reply() {
        return reply;
    }

    /** For the requests that hold no job. */
    static <T> T parse(Parser<T> parser, InputStream request) throws IOException {
        byte[] bytes = request.readNBytes(SMALL_BYTES + 1);
        requireSmall(bytes.length);
        return parser.parseFrom(bytes);
    }

    static void requireSmall(long bytes) throws InvalidProtocolBufferException {
        if (bytes > SMALL_BYTES) {
            throw new InvalidProtocolBufferException("it has more than 16 KiB beside its vanilla proofs");
        }
    }

    @Override
    public void onMessage(InputStream request) {
        try {
            if (!reply.isDone()) {
                CompletableFuture<? extends Message> result = method.start(request);
                var _ = reply.whenComplete((_, _) -> result.cancel(false));
                var _ = result.whenComplete((value, failure) -> {
                    var _ = failure == null ? reply.complete(value) : reply.completeExceptionally(failure);
                });
            }
        } catch (IOException | RuntimeException failure) {
            reply.completeExceptionally(failure);
        } finally {
            received.complete(null);
        }
    }

    @Override
    public void onHalfClose() {
        if (!received.isDone()) {
            reply.completeExceptionally(new InvalidInputException("the call has no request"));
        }
    }

    @Override
    public void onCancel() {
        reply.cancel(false);
    }

    private static Status statusOf(Throwable thrown) {
        Throwable failure = Completions.unwrap(thrown);
        String message = failure.getMessage();
        return switch (failure) {
            case StatusRuntimeException known -> known.getStatus();
            case CancellationException _ -> Status.CANCELLED;
            case TimeoutException _ -> Status.DEADLINE_EXCEEDED.withDescription("the request did not arrive in time");
            case InvalidInputException _ -> Status.INVALID_ARGUMENT.withDescription(message);
            case InvalidProtocolBufferException _ ->
                Status.INVALID_ARGUMENT.withDescription("the request is malformed: " + message);
            case FarmException _ -> Status.FAILED_PRECONDITION.withDescription(message);
            case IOException _ -> {
                String cause =
                        "cannot keep the request in %s: %s".formatted(System.getProperty("java.io.tmpdir"), failure);
                LOG.error("{}", cause);
                yield Status.RESOURCE_EXHAUSTED.withDescription(cause);
            }
            default -> {
                LOG.error("a call failed", failure);
                yield Status.INTERNAL.withDescription(failure.toString());
            }
        };
    }
}
