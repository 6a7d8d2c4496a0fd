package io.sealgrid.node.internal.intake;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.HashCode;
import io.sealgrid.client.SectorProof;
import io.sealgrid.client.internal.jobs.JobBoard;
import io.sealgrid.client.messages.Urgency;
import io.sealgrid.proofs.circuits.CircuitId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The unfinished jobs of a front end. PoSt shares no memory and no thread with sealing. Thread-safe. */
public final class Intake implements AutoCloseable {
    /** Is called on a job's way, with no lock held, so it must be quick. What it throws is logged. */
    public interface Listener {
        default void arrived(IntakeJob job) {}

        default void joined(IntakeJob job) {}

        /** Comes while the job still counts as unfinished, and before those who wait for it are told. */
        default void ended(IntakeJob job, Future<SectorProof> outcome) {}
    }

    private static final Logger LOG = LoggerFactory.getLogger(Intake.class);

    private final CompletableFuture<Farm> farm;
    private final IntakeRules rules;
    private final IntakeMetrics metrics;
    private final Map<Urgency, MemoryQuota> quotas;
    private final Map<CircuitId, Outage> outages = new ConcurrentHashMap<>();
    private final JobBoard board = new JobBoard();
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();
    private final Map<String, IntakeJob> byId = new LinkedHashMap<>();
    private final Map<HashCode, IntakeJob> byRetryKey = new HashMap<>();

    /** Reading a sector takes up to a second of CPU, so half of the cores are left to PoSt. */
    private final ExecutorService sealingReaders = Executors.newFixedThreadPool(
            Math.max(1, Runtime.getRuntime().availableProcessors() / 2),
            Thread.ofPlatform().daemon().name("sealgrid-reader").factory());

    private boolean closed;

    /** It takes jobs before the farm is there. The caller closes the farm's client, after this. */
    public Intake(CompletableFuture<Farm> farm, IntakeRules rules) {
        this.farm = farm;
        this.rules = rules;
        metrics = new IntakeMetrics(this::unfinished, farm);
        var _ = farm.thenAccept(joined -> joined.show(board));
        quotas = Map.of(
                Urgency.WINNING, new MemoryQuota(rules.heapBytes() / 20),
                Urgency.WINDOW, new MemoryQuota(rules.heapBytes() * 7 / 20),
                Urgency.ROUTINE, new MemoryQuota(rules.heapBytes() * 5 / 20));
    }

    /** Its jobs, as the farm's operators see them. */
    public JobBoard board() {
        return board;
    }

    public IntakeMetrics metrics() {
        return metrics;
    }

    public void listen(Listener listener) {
        listeners.add(listener);
    }

    /**
     * Starts a job, or joins the unfinished one with the same retry key, and returns at once. The job is {@linkplain
     * IntakeJob#hold held} for the caller. The payload is the intake's to close from now on.
     *
     * @throws IntakeFullException if too many jobs of its kind are unfinished
     * @throws CancellationException if the intake is closed
     */
    public IntakeJob submit(JobRequest request) {
        IntakeJob fresh = new IntakeJob(request, rules.linger(), board);
        IntakeJob job;
        try {
            job = register(fresh, request.retryKey());
        } catch (RuntimeException refusal) {
            request.payload().close();
            throw refusal;
        }
        if (job.equals(fresh)) {
            board.add(job.trace);
            tell(listener -> listener.arrived(job));
            start(job, request);
        } else {
            request.payload().close();
            tell(listener -> listener.joined(job));
        }
        return job;
    }

    public synchronized Optional<IntakeJob> find(String id) {
        return Optional.ofNullable(byId.get(id));
    }

    /** In the order of arrival. */
    public synchronized List<IntakeJob> unfinished() {
        return List.copyOf(byId.values());
    }

    /** Cancels the unfinished jobs. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        unfinished().forEach(IntakeJob::cancel);
        sealingReaders.shutdown();
    }

    private synchronized IntakeJob register(IntakeJob job, Optional<HashCode> retryKey) {
        if (closed) {
            throw new CancellationException("the intake is closed");
        }
        Optional<IntakeJob> running = retryKey.map(byRetryKey::get);
        if (running.isPresent() && running.get().hold()) {
            return running.get();
        }
        if (byId.values().stream().filter(other -> other.kind() == job.kind()).count() >= rules.maxUnfinished()) {
            throw new IntakeFullException(rules.maxUnfinished());
        }
        byId.put(job.id(), job);
        retryKey.ifPresent(key -> byRetryKey.put(key, job));
        return job;
    }

    private void start(IntakeJob job, JobRequest request) {
        Optional<HashCode> retryKey = request.retryKey();
        var _ = job.ending.whenComplete((proof, failure) -> {
            board.end(job.trace, failure);
            metrics.record(job, job.ending.state());
            tell(listener -> listener.ended(job, job.ending));
            synchronized (this) {
                byId.remove(job.id());
                retryKey.ifPresent(key -> byRetryKey.remove(key, job));
            }
            var _ = failure == null ? job.outcome.complete(proof) : job.outcome.completeExceptionally(failure);
            job.admitted.complete(null);
        });
        new JobRun(
                        job,
                        request,
                        Optional.ofNullable(rules.patience().get(job.kind())),
                        requireNonNull(quotas.get(job.urgency())),
                        job.isPoSt() ? Runnable::run : sealingReaders,
                        farm,
                        circuit -> outages.computeIfAbsent(circuit, _ -> new Outage(circuit, farm)))
                .start();
    }

    private void tell(Consumer<Listener> event) {
        for (Listener listener : listeners) {
            try {
                event.accept(listener);
            } catch (RuntimeException failure) {
                LOG.error("a listener of the intake failed", failure);
            }
        }
    }
}
