package io.sealgrid.client.messages;

import io.sealgrid.proofs.circuits.CircuitId;
import java.time.Duration;

/** What a kind of proof can afford to wait. It goes before any priority that a user sets. The least urgent is first. */
public enum Urgency {
    /** Sealing and SnapDeals, which have hours. */
    ROUTINE,
    /** Window PoSt, which has half an hour. */
    WINDOW,
    /** Winning PoSt, which has seconds. */
    WINNING;

    public static Urgency of(CircuitId.Kind kind) {
        return switch (kind) {
            case POREP, SNAP -> ROUTINE;
            case WINDOW -> WINDOW;
            case WINNING -> WINNING;
        };
    }

    /** Goes by a circuit's name. */
    public static Urgency of(String circuit) {
        if (circuit.startsWith("winning-")) {
            return WINNING;
        }
        return circuit.startsWith("window-") ? WINDOW : ROUTINE;
    }

    /** More than any work waits, so that one order by seniority serves for both. */
    public Duration headStart() {
        return Duration.ofDays(
                switch (this) {
                    case ROUTINE -> 0;
                    case WINDOW -> 365;
                    case WINNING -> 730;
                });
    }

    /** The one order of all work, in a front end, a client and a node: the earliest time goes first. */
    public long dueNanos(long submittedNanos, Duration priorityHeadStart) {
        return submittedNanos - headStart().plus(priorityHeadStart).toNanos();
    }
}
