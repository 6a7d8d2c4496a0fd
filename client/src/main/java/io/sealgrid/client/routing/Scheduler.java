package io.sealgrid.client.routing;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingLong;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.cluster.Roster;
import io.sealgrid.client.messages.Advert;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/**
 * Gives waiting partitions their pairs, oldest first. A partition is bound to a pair only once that pair has room, so
 * a fast device takes more than a slow one, and a node's queue stays short. Thread-safe.
 */
final class Scheduler {
    /** One depth's worth is in the device's pipeline, and as much again waits on the node to follow without a gap. */
    private static final int DEPTHS_IN_FLIGHT = 2;

    private record Share(long sector, Pair pair) {}

    private final NavigableMap<Demand, CompletableFuture<Pair>> waiting =
            new TreeMap<>(comparingLong(Demand::sector).thenComparingInt(Demand::partition));
    private final Multiset<Pair> inFlight = HashMultiset.create();
    private final Multiset<Share> shares = HashMultiset.create();
    private Roster roster = new Roster(List.of(), List.of());

    synchronized void update(Roster latest) {
        roster = latest;
        assign();
    }

    /** The pair, to be {@linkplain #release released} after use. Cancelling the result gives up the place in line. */
    synchronized CompletableFuture<Pair> acquire(Demand demand) {
        CompletableFuture<Pair> pair = new CompletableFuture<>();
        waiting.put(demand, pair);
        assign();
        return pair;
    }

    synchronized void release(Demand demand, Pair pair) {
        inFlight.remove(pair);
        shares.remove(new Share(demand.sector(), pair));
        assign();
    }

    private void assign() {
        Set<Advert.Key> full = new HashSet<>();
        waiting.entrySet()
                .removeIf(entry -> entry.getValue().isDone() || settle(entry.getKey(), entry.getValue(), full));
    }

    /** Whether the demand is done with waiting. {@code full} spares a long queue the search for each of its entries. */
    private boolean settle(Demand demand, CompletableFuture<Pair> result, Set<Advert.Key> full) {
        boolean anyPairWillDo = demand.declined().isEmpty();
        if (anyPairWillDo && full.contains(demand.key())) {
            return false;
        }
        List<Pair> candidates = new ArrayList<>(roster.serving(demand.key()));
        if (candidates.isEmpty()) {
            result.completeExceptionally(new ClusterException(roster.whyNoneServes(demand.key())));
            return true;
        }
        candidates.removeAll(demand.declined());
        if (candidates.isEmpty()) {
            result.completeExceptionally(new ClusterException("every node that serves %s has stopped taking work"
                    .formatted(demand.key().circuit())));
            return true;
        }
        Optional<Pair> chosen = choose(demand, candidates);
        if (chosen.isEmpty() && anyPairWillDo) {
            full.add(demand.key());
        }
        if (chosen.isPresent() && result.complete(chosen.get())) {
            inFlight.add(chosen.get());
            shares.add(new Share(demand.sector(), chosen.get()));
        }
        return chosen.isPresent();
    }

    /** The pair with the least of this sector, then the least load; among equals, the first in affinity order. */
    private Optional<Pair> choose(Demand demand, List<Pair> candidates) {
        Comparator<Pair> byShare = comparingLong(pair -> shares.count(new Share(demand.sector(), pair)));
        Comparator<Pair> byLoad = comparingDouble(this::load);
        Comparator<Pair> better = byShare.thenComparing(byLoad);
        return inAffinityOrder(demand, candidates).stream()
                .filter(pair -> load(pair) < DEPTHS_IN_FLIGHT)
                .reduce((best, next) -> better.compare(next, best) < 0 ? next : best);
    }

    private double load(Pair pair) {
        return (double) inFlight.count(pair) / pair.device().depth();
    }

    /** The ring of pairs, starting at the device that the content key picks on its home node. */
    private static List<Pair> inAffinityOrder(Demand demand, List<Pair> pairs) {
        long before =
                pairs.stream().filter(pair -> pair.nodeOrder() < demand.home()).count();
        long atHome =
                pairs.stream().filter(pair -> pair.nodeOrder() == demand.home()).count();
        Collections.rotate(pairs, (int) -(before + Math.floorMod(demand.contentKey(), Math.max(atHome, 1))));
        return pairs;
    }
}
