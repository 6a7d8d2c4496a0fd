package io.sealgrid.node.internal.device;

import io.sealgrid.proofs.circuits.CircuitId;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;

/** The circuits that would not load on one device. Once is bad luck; twice in a row bars one for a while. Not thread-safe. */
final class LoadFailures {
    private static final Duration BAR = Duration.ofMinutes(2);

    private record Failure(String reason, boolean repeated, long atNanos) {}

    private final Map<CircuitId, Failure> latest = new HashMap<>();
    private final LongSupplier nanoClock;

    LoadFailures(LongSupplier nanoClock) {
        this.nanoClock = nanoClock;
    }

    void add(CircuitId circuit, String reason) {
        latest.put(circuit, new Failure(reason, latest.containsKey(circuit), nanoClock.getAsLong()));
    }

    void clear(CircuitId circuit) {
        latest.remove(circuit);
    }

    Optional<String> whyBarred(CircuitId circuit) {
        return Optional.ofNullable(latest.get(circuit))
                .filter(failure -> failure.repeated() && nanoClock.getAsLong() - failure.atNanos() < BAR.toNanos())
                .map(failure -> "cannot load %s: %s".formatted(circuit, failure.reason()));
    }
}
