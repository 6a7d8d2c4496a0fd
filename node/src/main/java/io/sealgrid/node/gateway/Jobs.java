package io.sealgrid.node.gateway;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.grpc.Status;
import io.sealgrid.client.SectorProof;
import io.sealgrid.node.gateway.wire.AwaitProofResponse;
import io.sealgrid.node.internal.intake.Intake;
import io.sealgrid.node.internal.intake.IntakeJob;
import io.sealgrid.node.internal.intake.JobRequest;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.sector.MinerId;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The intake's jobs by the protocol's ids, and the results of recent ones. Thread-safe. */
final class Jobs implements Intake.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);
    private static final int MAX_RESULTS = 5_000;
    private static final Duration RESULTS_KEPT = Duration.ofHours(1);

    private final Intake intake;
    private final Cache<String, AwaitProofResponse> results = CacheBuilder.newBuilder()
            .maximumSize(MAX_RESULTS)
            .expireAfterWrite(RESULTS_KEPT)
            .build();

    Jobs(Intake intake) {
        this.intake = intake;
    }

    /** The job is held for the caller. */
    IntakeJob submit(Upload upload) {
        JobRequest request = JobRequest.forChain(
                upload.kind(),
                upload.header().getRequestId(),
                WireNames.priority(upload.header()),
                Optional.of(upload.digest()),
                upload);
        long miner = upload.header().getMinerId();
        return intake.submit(
                miner > 0 ? request.about(new MinerId(miner), upload.header().getSectorNumber()) : request);
    }

    /** Submits and waits. Cancelling the future is how the caller leaves. */
    CompletableFuture<AwaitProofResponse> prove(Upload upload) {
        return resultOfHeld(submit(upload));
    }

    /** Waits for at most so long, unless that is 0. Cancelling the future is how the caller leaves. */
    CompletableFuture<AwaitProofResponse> await(String id, long timeoutMillis) {
        IntakeJob job = intake.find(id).orElse(null);
        if (job == null) {
            return CompletableFuture.completedFuture(finished(id));
        }
        job.hold();
        CompletableFuture<AwaitProofResponse> result = resultOfHeld(job);
        return timeoutMillis > 0
                ? result.completeOnTimeout(Results.timedOut(id, timeoutMillis), timeoutMillis, TimeUnit.MILLISECONDS)
                : result;
    }

    /** Returns whether the job was unfinished. */
    boolean cancel(String id) {
        Optional<IntakeJob> job = intake.find(id);
        if (job.isEmpty()) {
            finished(id);
        }
        return job.isPresent() && job.get().cancel();
    }

    List<IntakeJob> unfinished() {
        return intake.unfinished();
    }

    @Override
    public void arrived(IntakeJob job) {
        LOG.info("{} has arrived", job);
    }

    @Override
    public void joined(IntakeJob job) {
        LOG.info("a retry joins {}", job);
    }

    @Override
    public void ended(IntakeJob job, Future<SectorProof> outcome) {
        results.put(job.id(), Results.of(job, outcome));
    }

    private CompletableFuture<AwaitProofResponse> resultOfHeld(IntakeJob job) {
        CompletableFuture<AwaitProofResponse> result = job.outcome().handle((_, _) -> finished(job.id()));
        var _ = result.whenComplete((_, _) -> job.letGo());
        return result;
    }

    private AwaitProofResponse finished(String id) {
        AwaitProofResponse result = results.getIfPresent(id);
        if (result == null) {
            throw Status.NOT_FOUND
                    .withDescription("there is no job %s; results are kept for an hour".formatted(Quoting.quote(id)))
                    .asRuntimeException();
        }
        return result;
    }
}
