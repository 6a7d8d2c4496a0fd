package io.sealgrid.node.internal.console;

import static java.util.stream.Collectors.toSet;

import io.sealgrid.client.internal.wire.JobMessages.FrontEnd;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Notices a front end that has gone. Its backlog and failures go with it, so the farm would look well. */
final class SeenFrontEnds {
    /** Clients such as {@code prove} come and go. */
    private static final String MEANT_TO_STAY = "(gateway|lotus-worker|damocles)@.*";

    private final Duration told;
    private final Map<String, Instant> lastSeen = new TreeMap<>();

    SeenFrontEnds(Duration told) {
        this.told = told;
    }

    /** Notes those that have answered, and returns when each of the others last did. */
    Map<String, Instant> missing(List<FrontEnd> answered, Instant now) {
        Set<String> present = answered.stream().map(FrontEnd::getName).collect(toSet());
        present.stream().filter(name -> name.matches(MEANT_TO_STAY)).forEach(name -> lastSeen.put(name, now));
        lastSeen.values().removeIf(then -> then.plus(told).isBefore(now));
        Map<String, Instant> missing = new TreeMap<>(lastSeen);
        missing.keySet().removeAll(present);
        return missing;
    }
}
