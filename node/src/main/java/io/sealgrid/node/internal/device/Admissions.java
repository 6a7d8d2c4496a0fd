package io.sealgrid.node.internal.device;

import io.sealgrid.proofs.circuits.CircuitId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The partitions that one device has, oldest first, and how the earlier ones ended. Not thread-safe. */
final class Admissions {
    private final List<Admission> open = new ArrayList<>();
    private final Map<Outcome, Long> counts = new EnumMap<>(Outcome.class);

    void add(Admission admission) {
        if (countOn(admission.prover()) == 0) {
            admission.prover().progressNanos = admission.startNanos();
        }
        open.add(admission);
    }

    boolean remove(Admission admission) {
        return open.remove(admission);
    }

    void count(Admission admission, Outcome outcome, long nowNanos) {
        counts.merge(outcome, 1L, Long::sum);
        if (outcome == Outcome.PROVED || outcome == Outcome.BAD_INPUT) {
            admission.prover().progressNanos = nowNanos;
        }
    }

    /** The oldest partition of a prover that has finished nothing for too long. */
    Optional<Admission> overdue(Duration limit, long nowNanos) {
        return open.stream()
                .filter(admission -> Duration.ofNanos(nowNanos - admission.prover().progressNanos)
                                .compareTo(limit)
                        > 0)
                .findFirst();
    }

    long countOn(RunningProver prover) {
        return open.stream()
                .filter(admission -> admission.prover().equals(prover))
                .count();
    }

    boolean include(CircuitId circuit) {
        return open.stream().anyMatch(admission -> admission.circuit().equals(circuit));
    }

    boolean isEmpty() {
        return open.isEmpty();
    }

    List<Admission> all() {
        return List.copyOf(open);
    }

    Map<Outcome, Long> counts() {
        return Map.copyOf(counts);
    }
}
