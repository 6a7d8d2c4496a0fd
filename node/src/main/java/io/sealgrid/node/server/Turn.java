package io.sealgrid.node.server;

import io.sealgrid.client.messages.Urgency;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * One circuit's stay on a device, and when it must give way. Work goes by seniority, so no circuit starves; but a change
 * costs seconds, or minutes with a load from disk, so a busy circuit first gets a turn that makes up for it. Not thread-safe.
 */
final class Turn {
    /** So a device loses at most an eleventh of its time to changes between two backlogs. */
    static final int LENGTH_IN_CHANGES = 10;

    /** Time for the client that asked for the change to send its first partition. */
    static final Duration FIRST_WAIT = Duration.ofSeconds(5);

    /** A device that has only just finished all it had may be about to get more. */
    static final Duration NEXT_WAIT = Duration.ofMillis(250);

    private final String circuit;
    private final long endNanos;
    private long quietNanos;
    private OptionalLong dueNanos = OptionalLong.empty();

    Turn(String circuit, Duration cost, boolean awaited, long nowNanos) {
        this.circuit = circuit;
        endNanos = nowNanos + cost.toNanos() * LENGTH_IN_CHANGES;
        quietNanos = nowNanos + (awaited ? FIRST_WAIT.toNanos() : 0);
    }

    String circuit() {
        return circuit;
    }

    void admitted(long partitionDueNanos) {
        dueNanos = OptionalLong.of(partitionDueNanos);
    }

    void finished(long nowNanos) {
        quietNanos = nowNanos + NEXT_WAIT.toNanos();
    }

    /**
     * @param own the most senior bid for this turn's circuit. A client that has the device to itself makes none, so its
     *     latest partition stands for it.
     */
    boolean yieldsTo(Claim other, Optional<Claim> own, boolean idle, long nowNanos) {
        if (Urgency.of(other.circuit()).compareTo(Urgency.of(circuit)) > 0) {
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
