package io.sealgrid.node.server;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The circuits that would not load on one device. Once is bad luck; twice in a row bars one for a while. Not thread-safe. */
final class Setbacks {
    private static final Duration BAR = Duration.ofMinutes(2);

    private record Setback(String reason, boolean repeated, long atNanos) {}

    private final Map<String, Setback> latest = new HashMap<>();

    void add(String circuit, String reason) {
        latest.put(circuit, new Setback(reason, latest.containsKey(circuit), System.nanoTime()));
    }

    void clear(String circuit) {
        latest.remove(circuit);
    }

    Optional<String> whyBarred(String circuit) {
        return Optional.ofNullable(latest.get(circuit))
                .filter(setback -> setback.repeated() && System.nanoTime() - setback.atNanos() < BAR.toNanos())
                .map(setback -> "cannot load %s: %s".formatted(circuit, setback.reason()));
    }
}
