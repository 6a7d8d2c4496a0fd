package io.sealgrid.node.gateway;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.sealgrid.client.FarmException;
import io.sealgrid.node.internal.intake.IntakeFullException;
import io.sealgrid.node.internal.intake.Spool;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.internal.concurrent.Completions;
import io.sealgrid.proofs.internal.files.FileFailures;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One call with one message each way. The request comes from an {@link Arrival}, and gRPC sends the reply. */
final class UnaryCall extends ServerCall.Listener<InputStream> {
    private static final Logger LOG = LoggerFactory.getLogger(UnaryCall.class);
    private static final int SMALL_BYTES = 16 << 10;

    /** What a method does. It closes the request; the future is cancelled if the caller goes away. */
    @FunctionalInterface
    interface Method {
        CompletableFuture<? extends Message> start(Spool request) throws IOException;
    }

    private final CompletableFuture<Message> reply = new CompletableFuture<>();

    private UnaryCall() {}

    static UnaryCall start(ServerCall<InputStream, Message> call, Method method, Optional<Arrival> arrival) {
        UnaryCall started = new UnaryCall();
        var _ = started.reply.whenComplete((reply, failure) -> {
            arrival.ifPresent(unfinished -> unfinished.fail(new CancellationException()));
            if (failure == null) {
                call.sendHeaders(new Metadata());
                call.sendMessage(reply);
            }
            call.close(failure == null ? Status.OK : statusOf(failure), new Metadata());
        });
        var _ = arrival.map(Arrival::message)
                .orElseGet(() -> CompletableFuture.failedFuture(new CancellationException()))
                .thenAccept(request -> started.run(method, request))
                .exceptionally(failure -> {
                    started.reply.completeExceptionally(failure);
                    return null;
                });
        return started;
    }

    CompletableFuture<Message> reply() {
        return reply;
    }

    /** For the requests that hold no job. */
    static <T> T parse(Parser<T> parser, Spool request) throws IOException {
        try (request) {
            requireSmall(request.bytes().size());
            return parser.parseFrom(request.bytes().read());
        }
    }

    static void discard(Spool request) {
        try {
            request.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static void requireSmall(long bytes) throws InvalidProtocolBufferException {
        if (bytes > SMALL_BYTES) {
            throw new InvalidProtocolBufferException("it has more than 16 KiB beside its vanilla proofs");
        }
    }

    @Override
    public void onCancel() {
        reply.cancel(false);
    }

    private void run(Method method, Spool request) {
        if (reply.isDone()) {
            discard(request);
            return;
        }
        try {
            CompletableFuture<? extends Message> result = method.start(request);
            var _ = reply.whenComplete((_, _) -> result.cancel(false));
            var _ = result.whenComplete((value, failure) -> {
                var _ = failure == null ? reply.complete(value) : reply.completeExceptionally(failure);
            });
        } catch (IOException failure) {
            reply.completeExceptionally(failure);
        }
    }

    private static Status statusOf(Throwable thrown) {
        Throwable failure = Completions.unwrap(thrown);
        String message = Quoting.printable(String.valueOf(failure.getMessage()));
        return switch (failure) {
            case StatusRuntimeException known -> known.getStatus();
            case CancellationException _ -> Status.CANCELLED;
            case IntakeFullException _ -> Status.RESOURCE_EXHAUSTED.withDescription(message);
            case InvalidInputException _ -> Status.INVALID_ARGUMENT.withDescription(message);
            case InvalidProtocolBufferException _ ->
                Status.INVALID_ARGUMENT.withDescription("the request is malformed: " + message);
            case FarmException _ -> Status.FAILED_PRECONDITION.withDescription(message);
            case IOException io -> {
                String cause = "cannot keep the request in "
                        + FileFailures.describe(Path.of(System.getProperty("java.io.tmpdir")), io);
                LOG.error("{}", cause);
                yield Status.RESOURCE_EXHAUSTED.withDescription(cause);
            }
            default -> {
                LOG.error("a call failed", failure);
                yield Status.INTERNAL.withDescription(Quoting.printable(failure.toString()));
            }
        };
    }
}
