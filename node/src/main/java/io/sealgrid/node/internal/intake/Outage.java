package io.sealgrid.node.internal.intake;

import io.sealgrid.proofs.circuits.CircuitId;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** Whether the farm serves one circuit, and since when it has not. The jobs of that circuit keep it fresh. Thread-safe. */
final class Outage {
    static final Duration POLL = Duration.ofMillis(100);

    private final CircuitId circuit;
    private final CompletableFuture<Farm> farm;
    private long lookedNanos = System.nanoTime() - POLL.toNanos();
    private OptionalLong sinceNanos = OptionalLong.empty();

    Outage(CircuitId circuit, CompletableFuture<Farm> farm) {
        this.circuit = circuit;
        this.farm = farm;
    }

    /** How long it has kept waiting a job that arrived at that time. Empty while the circuit is served. */
    synchronized Optional<Duration> lengthFor(long arrivedNanos) {
        look();
        long now = System.nanoTime();
        return sinceNanos.isEmpty()
                ? Optional.empty()
                : Optional.of(Duration.ofNanos(Math.min(now - arrivedNanos, now - sinceNanos.getAsLong())));
    }

    synchronized void look() {
        long now = System.nanoTime();
        if (now - lookedNanos < POLL.toNanos()) {
            return;
        }
        if (farm.isDone() && farm.join().serves(circuit)) {
            sinceNanos = OptionalLong.empty();
        } else if (sinceNanos.isEmpty()) {
            sinceNanos = OptionalLong.of(now);
        }
        lookedNanos = now;
    }
}
