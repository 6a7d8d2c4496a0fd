package io.sealgrid.node.internal.device;

import io.sealgrid.client.messages.Urgency;
import io.sealgrid.proofs.circuits.CircuitId;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * One circuit's stay on a device, and when it must give way. Work goes by seniority, so no circuit starves; but a change
 * costs seconds, or minutes with a load from disk, so a busy circuit first gets a time slice that makes up for it. Not thread-safe.
 */
final class TimeSlice {
    /** So a device loses at most an eleventh of its time to changes between two backlogs. */
    static final int LENGTH_IN_CHANGES = 10;

    /** Time for the client that asked for the change to send its first partition. */
    static final Duration FIRST_WAIT = Duration.ofSeconds(5);

    /** A device that has only just finished all it had may be about to get more. */
    static final Duration NEXT_WAIT = Duration.ofMillis(250);

    private final CircuitId circuit;
    private final long endNanos;
    private long quietNanos;
    private OptionalLong dueNanos = OptionalLong.empty();

    TimeSlice(CircuitId circuit, Duration cost, boolean awaited, long nowNanos) {
        this.circuit = circuit;
        endNanos = nowNanos + cost.toNanos() * LENGTH_IN_CHANGES;
        quietNanos = nowNanos + (awaited ? FIRST_WAIT.toNanos() : 0);
    }

    CircuitId circuit() {
        return circuit;
    }

    void admitted(long partitionDueNanos) {
        dueNanos = OptionalLong.of(partitionDueNanos);
    }

    void finished(long nowNanos) {
        quietNanos = nowNanos + NEXT_WAIT.toNanos();
    }

    /**
     * @param own the most senior bid for this slice's circuit. A client that has the device to itself makes none, so its
     *     latest partition stands for it.
     */
    boolean yieldsTo(CircuitDemand other, Optional<CircuitDemand> own, boolean idle, long nowNanos) {
        if (Urgency.of(other.circuit().kind()).compareTo(Urgency.of(circuit.kind())) > 0) {
            return true;
        }
        if (idle) {
            return nowNanos - quietNanos >= 0;
        }
        return nowNanos - endNanos >= 0
                && dueNanos.isPresent()
                && other.dueNanos() < dueNanos.getAsLong()
                && own.stream().allMatch(bid -> other.dueNanos() < bid.dueNanos());
    }
}
