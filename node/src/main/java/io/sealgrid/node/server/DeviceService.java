package io.sealgrid.node.server;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toUnmodifiableMap;

import io.sealgrid.client.cluster.PartitionService;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.PartitionProof;
import io.sealgrid.node.server.Engines.Engine;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.groth16.Blinding;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.r1cs.Assignment;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Passes each request to the prover of the device that it names. A device has no other user, and keeps no results. */
final class DeviceService implements PartitionService {
    private static final Logger LOG = LoggerFactory.getLogger(DeviceService.class);

    private final Map<String, Engine> engines;
    private final Map<String, ProvingKey> keys;
    private final Supplier<Blinding> blinding;
    private final Level partitionLevel;
    private final Advert advert;

    DeviceService(Engines opened, NodePlan plan) {
        engines = opened.all().stream()
                .collect(toUnmodifiableMap(engine -> engine.info().id(), identity()));
        keys = Map.copyOf(opened.keys());
        blinding = plan.blinding();
        partitionLevel = plan.partitionLevel();
        List<Advert.Key> served = opened.keys().entrySet().stream()
                .map(key -> Advert.Key.of(key.getKey(), key.getValue().srs().vk()))
                .toList();
        advert = new Advert(opened.all().stream()
                .map(engine -> new Advert.Device(
                        engine.info().id(),
                        engine.info().name(),
                        engine.info().memoryBytes(),
                        engine.prover().depth(),
                        served))
                .toList());
    }

    Advert advert() {
        return advert;
    }

    @Override
    public CompletableFuture<Reply> prove(Request request) {
        Engine engine = engines.get(request.device());
        ProvingKey key = keys.get(request.circuit());
        if (engine == null || key == null) {
            return CompletableFuture.completedFuture(
                    new Reply.Refused(Reply.Cause.UNAVAILABLE, "the node does not serve that circuit on that device"));
        }
        long start = System.nanoTime();
        CompletableFuture<PartitionProof> work = submit(engine, key, request);
        CompletableFuture<Reply> reply = work.handle(
                (proof, failure) -> failure == null ? proved(request, proof, start) : refused(request, failure));
        // A derived future does not cancel its source. Cancelling one that is done does nothing.
        var _ = reply.whenComplete((_, _) -> work.cancel(false));
        return reply;
    }

    private CompletableFuture<PartitionProof> submit(Engine engine, ProvingKey key, Request request) {
        try {
            return engine.prover().submit(key, Assignment.fromBytes(request.assignment()), blinding.get());
        } catch (RuntimeException failure) {
            return CompletableFuture.failedFuture(failure);
        }
    }

    private Reply proved(Request request, PartitionProof proof, long startNanos) {
        long millis = (System.nanoTime() - startNanos) / 1_000_000;
        LOG.atLevel(partitionLevel)
                .log("proved a partition of {} on {} in {} ms", request.circuit(), request.device(), millis);
        List<Reply.Span> spans = proof.spans().stream()
                .map(span -> new Reply.Span(
                        span.lane().name().toLowerCase(Locale.ROOT), span.stage(), span.startNanos(), span.endNanos()))
                .toList();
        return new Reply.Proved(proof.proof().toBytes(), proof.uploadedBytes(), spans);
    }

    private Reply refused(Request request, Throwable thrown) {
        Throwable failure =
                thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
        String reason = String.valueOf(failure.getMessage());
        return switch (failure) {
            case CancellationException _ -> new Reply.Refused(Reply.Cause.UNAVAILABLE, "the device has stopped");
            case InvalidInputException _ -> {
                LOG.atLevel(partitionLevel).log("refused a partition of {}: {}", request.circuit(), reason);
                yield new Reply.Refused(Reply.Cause.BAD_INPUT, reason);
            }
            default -> {
                LOG.error("{} failed on a partition of {}", request.device(), request.circuit(), failure);
                yield new Reply.Refused(
                        Reply.Cause.FAULT, failure instanceof DeviceException ? reason : failure.toString());
            }
        };
    }
}
