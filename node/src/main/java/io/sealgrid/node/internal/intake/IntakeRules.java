package io.sealgrid.node.internal.intake;

import io.sealgrid.proofs.circuits.CircuitId.Kind;
import java.time.Duration;
import java.util.Map;

/**
 * What a front end's callers can afford.
 *
 * @param heapBytes the heap of which jobs get their shares
 * @param maxUnfinished of each kind
 * @param linger how long a job goes on once its last holder has let go
 * @param patience how long a job of each kind waits while no device serves its circuit. For a kind without one the client
 *     decides, and refuses at once a circuit that no node has offered.
 */
public record IntakeRules(long heapBytes, int maxUnfinished, Duration linger, Map<Kind, Duration> patience) {
    /** The caller's own deadline decides. */
    public static final Duration ENDLESS = Duration.ofDays(3650);

    /** Curio's five tries then take half of the 30 minutes of a deadline, and another prover may get some of them. */
    public static final Duration WINDOW_PATIENCE = Duration.ofMinutes(3);

    /** An epoch. Curio has one try, and the block is of no use later. */
    public static final Duration WINNING_PATIENCE = Duration.ofSeconds(30);

    /** For a front end that holds all its jobs, and submits the next only when the last is admitted. */
    public static IntakeRules withoutPatience() {
        return new IntakeRules(Runtime.getRuntime().maxMemory(), Integer.MAX_VALUE, Duration.ZERO, Map.of());
    }

    /** The same, but jobs wait through outages. */
    public static IntakeRules patient() {
        return withoutPatience().withPatience(ENDLESS, WINDOW_PATIENCE, WINNING_PATIENCE);
    }

    public IntakeRules withPatience(Duration sealing, Duration window, Duration winning) {
        return new IntakeRules(
                heapBytes,
                maxUnfinished,
                linger,
                Map.of(Kind.POREP, sealing, Kind.SNAP, sealing, Kind.WINDOW, window, Kind.WINNING, winning));
    }
}
