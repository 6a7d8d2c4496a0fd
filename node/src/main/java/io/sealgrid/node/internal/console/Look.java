package io.sealgrid.node.internal.console;

import io.sealgrid.client.cluster.Roster;
import io.sealgrid.client.cluster.Survey;
import io.sealgrid.node.internal.jobs.Poll;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/**
 * The farm at one moment.
 *
 * @param overview the front ends with their backlogs, and the cards' sensors and speeds
 */
public record Look(Instant time, List<Survey.Entry> nodes, Roster roster, Poll overview, List<Departed> departed) {
    /** A node that the console has lately seen, and that has left. */
    public record Departed(String node, Instant lastSeen, Set<String> circuits) {}
}
