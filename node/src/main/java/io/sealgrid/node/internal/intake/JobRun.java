package io.sealgrid.node.internal.intake;

import com.google.common.collect.Comparators;
import io.sealgrid.client.FarmOutageException;
import io.sealgrid.client.SectorProof;
import io.sealgrid.client.SubmitOptions;
import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.node.internal.intake.IntakeJob.Step;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.internal.concurrent.Completions;
import io.sealgrid.proofs.job.ProofJob;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** Takes one job from its arrival to its end, on a thread of its own. */
final class JobRun {
    /**
     * The client waits through a shorter outage. In a longer one the job is taken back, so that its memory goes to circuits
     * that are served. The farm keeps its finished partitions.
     */
    private static final Duration RECALL_AFTER = Duration.ofSeconds(5);

    private final IntakeJob job;
    private final JobRequest request;
    private final Optional<Duration> patience;
    private final MemoryQuota quota;
    private final Executor readers;
    private final CompletableFuture<Farm> farm;
    private final Function<CircuitId, Outage> outages;

    JobRun(
            IntakeJob job,
            JobRequest request,
            Optional<Duration> patience,
            MemoryQuota quota,
            Executor readers,
            CompletableFuture<Farm> farm,
            Function<CircuitId, Outage> outages) {
        this.job = job;
        this.request = request;
        this.patience = patience;
        this.quota = quota;
        this.readers = readers;
        this.farm = farm;
        this.outages = outages;
    }

    /** The first claim is made here, so that the order of arrival does not depend on that in which threads start. */
    void start() {
        MemoryQuota.Claim first;
        try {
            first = claim();
        } catch (RuntimeException refusal) {
            job.ending.completeExceptionally(refusal);
            request.payload().close();
            return;
        }
        // Virtual threads are not preempted, and a burst of sectors keeps them busy for seconds.
        Thread.Builder threads = job.isPoSt() ? Thread.ofPlatform().daemon() : Thread.ofVirtual();
        Thread thread = threads.name("sealgrid-job").start(() -> run(first));
        var _ = job.ending.whenComplete((_, _) -> {
            if (!thread.equals(Thread.currentThread())) {
                thread.interrupt();
            }
        });
    }

    private void run(MemoryQuota.Claim first) {
        try (Payload _ = request.payload()) {
            job.ending.complete(prove(first));
        } catch (InterruptedException | ExecutionException | RuntimeException | Error failure) {
            job.ending.completeExceptionally(Completions.unwrap(failure));
        }
    }

    private SectorProof prove(MemoryQuota.Claim first) throws InterruptedException, ExecutionException {
        for (MemoryQuota.Claim claim = first; ; claim = claim()) {
            try {
                return attempt(claim);
            } catch (ExecutionException failure) {
                if (patience.isEmpty() || !(failure.getCause() instanceof FarmOutageException unserved)) {
                    throw failure;
                }
                hold(unserved, patience.get());
            }
        }
    }

    private MemoryQuota.Claim claim() {
        job.enter(Step.WAITING_FOR_MEMORY);
        return quota.claim(request.payload().readingBytes(), job.dueNanos);
    }

    /** A job is read and submitted even in an outage, so that bad input fails at once and the client logs the outage. */
    private SectorProof attempt(MemoryQuota.Claim claim) throws InterruptedException, ExecutionException {
        try (claim) {
            claim.await();
            job.enter(Step.READING);
            // An interrupt must not end this wait, since the reader would go on using the memory.
            ProofJob read = CompletableFuture.supplyAsync(this::read, readers).join();
            claim.resize(HeapCost.of(read));
            Farm joined = awaitFarm();
            job.enter(Step.WITH_FARM);
            CompletableFuture<SectorProof> proof = job.trace.submit(() -> joined.submit(read, options()));
            job.admitted.complete(null);
            try {
                while (!endsSoon(proof)) {
                    outage().look();
                }
                return proof.get();
            } finally {
                proof.cancel(false);
            }
        }
    }

    private ProofJob read() {
        if (job.ending.isDone()) {
            throw new CancellationException();
        }
        ProofJob read = request.payload().read();
        job.identify(read);
        return read;
    }

    private Farm awaitFarm() throws InterruptedException, ExecutionException {
        while (!farm.isDone()) {
            job.enter(Step.WAITING_FOR_FARM);
            job.admitted.complete(null);
            if (patience.map(this::left).filter(Duration::isZero).isPresent()) {
                throw new ClusterException("no device has served %s for %d s: this process has no farm yet"
                        .formatted(
                                job.circuit().orElseThrow(),
                                patience.orElseThrow().toSeconds()));
            }
            endsSoon(farm);
        }
        return farm.get();
    }

    private SubmitOptions options() {
        SubmitOptions options = request.options().withPriority(request.priority());
        return patience.map(this::left)
                .map(left -> request.payload().isInHeap() ? left : Comparators.min(left, RECALL_AFTER))
                .map(options::withOutageTimeout)
                .orElse(options);
    }

    /** Returns once the circuit is served again. */
    private void hold(FarmOutageException unserved, Duration limit) throws InterruptedException {
        job.enter(Step.HELD);
        do {
            if (left(limit).isZero()) {
                throw unserved;
            }
            Thread.sleep(Outage.POLL);
        } while (outage().lengthFor(job.arrivedNanos).isPresent());
    }

    private Duration left(Duration limit) {
        return Comparators.max(
                Duration.ZERO, limit.minus(outage().lengthFor(job.arrivedNanos).orElse(Duration.ZERO)));
    }

    private Outage outage() {
        return outages.apply(job.circuit().orElseThrow());
    }

    private static boolean endsSoon(Future<?> future) throws InterruptedException, ExecutionException {
        try {
            future.get(Outage.POLL.toMillis(), TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException _) {
            return false;
        }
    }
}
