package io.sealgrid.node.internal.console;

import io.sealgrid.client.cluster.Roster;
import io.sealgrid.client.cluster.Survey;
import io.sealgrid.node.internal.jobs.Poll;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The farm at one moment.
 *
 * @param overview the front ends with their backlogs, and the cards' sensors and speeds
 * @param missingFrontEnds when each last answered
 */
public record Look(
        Instant time,
        List<Survey.Entry> nodes,
        Roster roster,
        Poll overview,
        List<Departed> departed,
        Map<String, Instant> missingFrontEnds) {
    /** A node that the console has lately seen, and that has left. */
    public record Departed(String node, Instant lastSeen, Set<String> circuits) {}
}
