package io.sealgrid.node.gateway;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import io.grpc.Status;
import io.sealgrid.node.gateway.wire.AwaitProofResponse;
import io.sealgrid.proofs.Quoting;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The unfinished jobs, and the results of recent ones. Thread-safe. */
final class Jobs {
    private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);

    /** Of each kind. It bounds the spool, and the heap that waiting jobs take. */
    private static final int MAX_UNFINISHED = 500;

    private static final int MAX_RESULTS = 5_000;
    private static final Duration RESULTS_KEPT = Duration.ofHours(1);

    private record Entry(Job job, CompletableFuture<AwaitProofResponse> result) {}

    private final Dispatcher dispatcher;
    private final Duration linger;
    private final BiConsumer<Job, AwaitProofResponse> onEnd;
    private final Map<String, Entry> byId = new HashMap<>();
    private final Map<HashCode, Job> byContent = new HashMap<>();
    private final Cache<String, AwaitProofResponse> results = CacheBuilder.newBuilder()
            .maximumSize(MAX_RESULTS)
            .expireAfterWrite(RESULTS_KEPT)
            .build();

    /** The linger is how long a job goes on once its last caller has left. */
    Jobs(Dispatcher dispatcher, Duration linger, BiConsumer<Job, AwaitProofResponse> onEnd) {
        this.dispatcher = dispatcher;
        this.linger = linger;
        this.onEnd = onEnd;
    }

    /** Starts a job, or joins the unfinished one with the same request. It is held for the caller, who owes no close. */
    Job submit(Upload upload) {
        Entry entry = new Entry(new Job(upload), new CompletableFuture<>());
        Job job = entry.job();
        synchronized (this) {
            Job running = byContent.get(upload.digest());
            if (running != null && !running.outcome.isDone()) {
                upload.close();
                running.hold();
                LOG.info("a retry joins {}", running);
                return running;
            }
            if (unfinished().stream().filter(other -> other.kind == job.kind).count() >= MAX_UNFINISHED) {
                upload.close();
                throw Status.RESOURCE_EXHAUSTED
                        .withDescription(
                                "the gateway already has %d unfinished jobs of this kind".formatted(MAX_UNFINISHED))
                        .asRuntimeException();
            }
            job.hold();
            byId.put(job.id, entry);
            byContent.put(upload.digest(), job);
        }
        LOG.info("{} has arrived with {} bytes", job, upload.bytes());
        HashCode digest = upload.digest();
        var _ = job.outcome.whenComplete((_, _) -> finish(entry, digest));
        dispatcher.start(job, upload);
        return job;
    }

    /** Submits and waits. Cancelling the future is how the caller leaves. */
    CompletableFuture<AwaitProofResponse> prove(Upload upload) {
        Job job = submit(upload);
        CompletableFuture<AwaitProofResponse> result = await(job.id, 0);
        job.letGo(linger);
        return result;
    }

    /** Waits for at most so long, unless that is 0. Cancelling the future is how the caller leaves. */
    synchronized CompletableFuture<AwaitProofResponse> await(String id, long timeoutMillis) {
        Entry entry = byId.get(id);
        if (entry == null) {
            return CompletableFuture.completedFuture(finished(id));
        }
        CompletableFuture<AwaitProofResponse> result = entry.result().copy();
        entry.job().hold();
        var _ = result.whenComplete((_, _) -> entry.job().letGo(linger));
        return timeoutMillis > 0
                ? result.completeOnTimeout(Results.timedOut(id, timeoutMillis), timeoutMillis, TimeUnit.MILLISECONDS)
                : result;
    }

    /** Returns whether the job was unfinished. */
    boolean cancel(String id) {
        Entry entry;
        synchronized (this) {
            entry = byId.get(id);
            if (entry == null) {
                finished(id);
                return false;
            }
        }
        return entry.job().outcome.cancel(false);
    }

    synchronized List<Job> unfinished() {
        return byId.values().stream().map(Entry::job).toList();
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

    private void finish(Entry entry, HashCode digest) {
        Job job = entry.job();
        AwaitProofResponse result = Results.of(job);
        onEnd.accept(job, result);
        synchronized (this) {
            results.put(job.id, result);
            byId.remove(job.id);
            byContent.remove(digest, job);
        }
        entry.result().complete(result);
    }
}
