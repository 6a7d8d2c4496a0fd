package io.sealgrid.client.routing;

import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.Urgency;
import java.util.Set;

/**
 * One partition that needs a device.
 *
 * @param dueNanos when its sector was submitted, less its head starts; the earliest goes first
 * @param sector the number of its submission
 * @param copy tells apart the two tries of a partition that runs on two nodes at once
 * @param contentHash a hash of what is to be proved
 * @param home the join order of the node to which Ignite's affinity maps the content
 * @param failedOn the pairs that have failed on it, which it takes only if no other serves its circuit
 */
record Demand(
        long dueNanos,
        long sector,
        int partition,
        int copy,
        Advert.Key key,
        Urgency urgency,
        int contentHash,
        long home,
        Set<Pair.Id> failedOn) {
    /** Such work has a prover of its own on each device, and needs no permit. */
    boolean isExpress() {
        return urgency == Urgency.WINNING;
    }
}
