package io.sealgrid.client.routing;

import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.messages.Advert;
import java.util.Set;

/**
 * One partition that needs a device.
 *
 * @param sector the number of its submission; earlier ones go first
 * @param contentKey a hash of what is to be proved
 * @param home the join order of the node to which Ignite's affinity maps the content key
 * @param declined the pairs that have turned it away
 */
record Demand(long sector, int partition, Advert.Key key, long contentKey, long home, Set<Pair> declined) {}
