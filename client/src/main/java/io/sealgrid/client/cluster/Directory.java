package io.sealgrid.client.cluster;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toSet;

import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.VersionException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.ignite.Ignite;
import org.apache.ignite.IgniteCache;
import org.apache.ignite.cache.CacheMode;
import org.apache.ignite.cache.CacheRebalanceMode;
import org.apache.ignite.cache.CacheWriteSynchronizationMode;
import org.apache.ignite.cluster.ClusterNode;
import org.apache.ignite.configuration.CacheConfiguration;

/**
 * The replicated cache of adverts, by node id. Node attributes would not do: they are fixed on joining, and a node
 * joins while it still loads its keys.
 */
public final class Directory {
    private static final String CACHE = "sealgrid-directory";

    private final Ignite ignite;

    public Directory(Ignite ignite) {
        this.ignite = ignite;
    }

    static CacheConfiguration<UUID, byte[]> cache() {
        return new CacheConfiguration<UUID, byte[]>(CACHE)
                .setCacheMode(CacheMode.REPLICATED)
                .setRebalanceMode(CacheRebalanceMode.SYNC)
                .setWriteSynchronizationMode(CacheWriteSynchronizationMode.FULL_SYNC);
    }

    /** Announces this node's devices, and clears what nodes that are gone have left behind. */
    public void publish(Advert advert) {
        IgniteCache<UUID, byte[]> adverts = adverts();
        adverts.put(ignite.cluster().localNode().id(), advert.encode());
        adverts.forEach(entry -> {
            if (ignite.cluster().node(entry.getKey()) == null) {
                adverts.remove(entry.getKey());
            }
        });
    }

    /** Asks the cluster what its live nodes offer now. */
    public Roster roster() {
        List<ClusterNode> nodes = ignite.cluster().forServers().nodes().stream()
                .sorted(comparingLong(ClusterNode::order))
                .toList();
        Map<UUID, byte[]> adverts =
                adverts().getAll(nodes.stream().map(ClusterNode::id).collect(toSet()));
        List<Pair> pairs = new ArrayList<>();
        List<String> absences = new ArrayList<>();
        for (ClusterNode node : nodes) {
            String name = node.consistentId().toString();
            byte[] advert = adverts.get(node.id());
            if (advert == null) {
                absences.add("node %s is not ready yet".formatted(name));
                continue;
            }
            try {
                Advert.decode(advert)
                        .devices()
                        .forEach(device -> pairs.add(new Pair(node.id(), node.order(), name, device)));
            } catch (VersionException foreign) {
                absences.add("node %s %s".formatted(name, foreign.getMessage()));
            }
        }
        return new Roster(List.copyOf(pairs), List.copyOf(absences));
    }

    /** The join order of the node to which Ignite's affinity maps a key. All members agree on it. */
    public long homeOf(long contentKey) {
        ClusterNode home = ignite.<Long>affinity(CACHE).mapKeyToNode(contentKey);
        return home == null ? 0 : home.order();
    }

    private IgniteCache<UUID, byte[]> adverts() {
        IgniteCache<UUID, byte[]> adverts = ignite.cache(CACHE);
        if (adverts == null) {
            throw new ClusterException("the Ignite cluster has no sealgrid node");
        }
        return adverts;
    }
}
