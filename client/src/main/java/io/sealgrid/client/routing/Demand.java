package io.sealgrid.client.routing;

import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.messages.Advert;
import java.util.Set;

/**
 * One partition that needs a device.
 *
 * @param dueNanos when its sector was submitted, less the head start of its priority; the earliest goes first
 * @param sector the number of its submission
 * @param contentHash a hash of what is to be proved
 * @param home the join order of the node to which Ignite's affinity maps the content
 * @param failedOn the pairs that have failed on it, which it takes only if no other serves its circuit
 */
record Demand(
        long dueNanos, long sector, int partition, Advert.Key key, int contentHash, long home, Set<Pair.Id> failedOn) {}
