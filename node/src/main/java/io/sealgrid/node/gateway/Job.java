package io.sealgrid.node.gateway;

import io.sealgrid.client.SectorProof;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.job.ProofJob;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One request on its way, and those who wait for it. Thread-safe. */
final class Job {
    final String id = UUID.randomUUID().toString();
    final long startNanos = System.nanoTime();
    final CompletableFuture<SectorProof> outcome = new CompletableFuture<>();
    final CircuitId.Kind kind;

    /** As in the farm, each step of priority counts as five minutes already waited. */
    final long dueNanos;

    private final String requestId;
    private volatile @Nullable CircuitId sent;
    private volatile Duration waited = Duration.ZERO;
    private int holders;
    private long departures;

    Job(Upload upload) {
        kind = upload.kind();
        requestId = Quoting.quote(upload.header().getRequestId());
        int headStart = switch (WireNames.priority(upload.header())) {
            case LOW -> 0;
            case NORMAL -> 5;
            case HIGH -> 10;
        };
        dueNanos = startNanos - Duration.ofMinutes(headStart).toNanos();
    }

    void markSent(ProofJob job) {
        waited = age();
        sent = job.circuit();
    }

    /** Its circuit; empty while it waits in the gateway. */
    Optional<CircuitId> sent() {
        return Optional.ofNullable(sent);
    }

    /** The time until it went to the farm. */
    Duration waited() {
        return waited;
    }

    Duration age() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    boolean isPoSt() {
        return urgency() > 0;
    }

    boolean goesBefore(Job other) {
        return urgency() != other.urgency() ? urgency() > other.urgency() : dueNanos - other.dueNanos < 0;
    }

    synchronized void hold() {
        holders++;
    }

    /** A job that nobody has held for so long is cancelled. Until then a retry finds it, and keeps its place. */
    synchronized void letGo(Duration linger) {
        long departure = ++departures;
        if (--holders == 0 && !outcome.isDone()) {
            CompletableFuture.delayedExecutor(linger.toMillis(), TimeUnit.MILLISECONDS, Thread::startVirtualThread)
                    .execute(() -> {
                        if (isAbandonedSince(departure)) {
                            outcome.cancel(false);
                        }
                    });
        }
    }

    @Override
    public String toString() {
        return "job %s (%s %s)".formatted(id, WireNames.of(kind), requestId);
    }

    private int urgency() {
        return switch (kind) {
            case WINNING -> 2;
            case WINDOW -> 1;
            case POREP, SNAP -> 0;
        };
    }

    private synchronized boolean isAbandonedSince(long departure) {
        return holders == 0 && departures == departure;
    }
}
