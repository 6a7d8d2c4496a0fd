package io.sealgrid.node.internal.intake;

import io.sealgrid.client.SectorProof;
import io.sealgrid.client.internal.jobs.JobBoard;
import io.sealgrid.client.internal.jobs.JobTrace;
import io.sealgrid.client.messages.Urgency;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.job.ProofJob;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One request on its way, and those who wait for it. Thread-safe. */
public final class IntakeJob {
    /** What an unfinished job is doing. After an outage it begins again with the first. */
    public enum Step {
        WAITING_FOR_MEMORY,
        READING,
        /** This process has yet to join the farm, or to start its own node. */
        WAITING_FOR_FARM,
        WITH_FARM,
        /** No device serves its circuit. It takes no memory meanwhile. */
        HELD
    }

    /** The intake's listeners hear of this one before the front end hears of {@link #outcome}. */
    final CompletableFuture<SectorProof> ending = new CompletableFuture<>();

    final CompletableFuture<SectorProof> outcome = new CompletableFuture<>();
    final CompletableFuture<Void> admitted = new CompletableFuture<>();
    final long arrivedNanos = System.nanoTime();
    final long dueNanos;
    final JobTrace trace;

    private final String id = UUID.randomUUID().toString();
    private final CircuitId.Kind kind;
    private final String name;
    private final Duration linger;
    private final JobBoard board;
    private volatile Step step = Step.WAITING_FOR_MEMORY;
    private volatile @Nullable CircuitId circuit;
    private volatile Duration waited = Duration.ZERO;
    private int holders = 1;
    private long departures;
    private boolean abandoned;

    IntakeJob(JobRequest request, Duration linger, JobBoard board) {
        kind = request.kind();
        name = request.name();
        dueNanos = urgency().dueNanos(arrivedNanos, request.priority().headStart());
        this.linger = linger;
        this.board = board;
        trace = new JobTrace(id, kind, name, ending);
        request.subject().ifPresent(subject -> trace.about(subject.miner(), subject.sector()));
    }

    public String id() {
        return id;
    }

    public CircuitId.Kind kind() {
        return kind;
    }

    /** The caller's text, as it came. */
    public String name() {
        return name;
    }

    public Step step() {
        return step;
    }

    /** Empty until the job has been read. */
    public Optional<CircuitId> circuit() {
        return Optional.ofNullable(circuit);
    }

    /** What nodes call it; empty until the job has been read. */
    public String label() {
        return trace.label();
    }

    /** The time until it last went to the farm. */
    public Duration waited() {
        return waited;
    }

    public Duration age() {
        return Duration.ofNanos(System.nanoTime() - arrivedNanos);
    }

    public boolean isPoSt() {
        return urgency() != Urgency.ROUTINE;
    }

    public boolean goesBefore(IntakeJob other) {
        return dueNanos - other.dueNanos < 0;
    }

    /** The verified proof, or the cause. Cancelling this future does nothing to the job. */
    public CompletableFuture<SectorProof> outcome() {
        return outcome.copy();
    }

    /** Completes once the job has its memory and its place in the farm's order, or has ended. */
    public CompletableFuture<Void> admitted() {
        return admitted.copy();
    }

    /** Returns whether it was unfinished. */
    public boolean cancel() {
        return ending.completeExceptionally(new CancellationException("the job has been cancelled"));
    }

    /** A process that stops cancels its jobs too, but not in this way. */
    public boolean isCancelledByOperator() {
        return trace.isCancelledByOperator();
    }

    /** Keeps the job going until {@link #letGo}. False if it is too late for that. */
    public synchronized boolean hold() {
        holders++;
        return !abandoned && !ending.isDone();
    }

    /** A job that nobody has held for the linger is cancelled. Until then a retry finds it, and keeps its place. */
    public synchronized void letGo() {
        long departure = ++departures;
        if (--holders == 0 && !ending.isDone()) {
            CompletableFuture.delayedExecutor(linger.toMillis(), TimeUnit.MILLISECONDS, Thread::startVirtualThread)
                    .execute(() -> {
                        if (isAbandonedSince(departure)) {
                            cancel();
                        }
                    });
        }
    }

    @Override
    public String toString() {
        return "job %s (%s %s)".formatted(id, kind.name().toLowerCase(Locale.ROOT), Quoting.quote(name));
    }

    Urgency urgency() {
        return Urgency.of(kind);
    }

    void identify(ProofJob read) {
        circuit = read.circuit();
        trace.identify(read);
        board.update(trace);
    }

    void enter(Step next) {
        if (next == Step.WITH_FARM) {
            waited = age();
        }
        step = next;
        trace.waitsBecause(() -> switch (next) {
            case WAITING_FOR_MEMORY -> "waiting for the submitter's memory, behind other jobs";
            case READING -> "being read";
            case WAITING_FOR_FARM -> "its submitter has not joined the farm yet";
            case WITH_FARM -> "being sent to the farm";
            case HELD -> "no device serves " + circuit;
        });
    }

    private synchronized boolean isAbandonedSince(long departure) {
        abandoned |= holders == 0 && departures == departure;
        return abandoned;
    }
}
