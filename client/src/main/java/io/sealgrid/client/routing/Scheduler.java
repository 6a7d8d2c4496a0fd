package io.sealgrid.client.routing;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toCollection;

import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.cluster.Roster;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;

/**
 * Gives waiting partitions their pairs, the most urgent first. A partition is bound to a pair only once that pair has
 * room, so a fast device takes more than a slow one. While partitions wait, it keeps a bid at each contended pair,
 * and for each partition one at a pair that would have to change its circuit. Thread-safe.
 */
final class Scheduler {
    /** A bid is replaced for a partition that is this much more urgent. */
    private static final long REBID_NANOS = Duration.ofSeconds(1).toNanos();

    private final BiFunction<Pair, Request.Bid, CompletableFuture<Reply>> bidder;
    private final LongSupplier nanoClock;
    private final NavigableMap<Demand, CompletableFuture<Pair>> waiting = new TreeMap<>(comparingLong(Demand::dueNanos)
            .thenComparingLong(Demand::sector)
            .thenComparingInt(Demand::partition)
            .thenComparingInt(Demand::copy));
    private Map<Pair.Id, Lane> lanes = Map.of();

    Scheduler(BiFunction<Pair, Request.Bid, CompletableFuture<Reply>> bidder, LongSupplier nanoClock) {
        this.bidder = bidder;
        this.nanoClock = nanoClock;
    }

    synchronized void update(Roster roster) {
        Map<Pair.Id, Lane> latest = new LinkedHashMap<>();
        for (Pair pair : roster.pairs()) {
            Lane lane = lanes.getOrDefault(pair.id(), new Lane(pair));
            lane.pair = pair;
            latest.put(pair.id(), lane);
        }
        lanes.values().stream()
                .filter(lane -> !latest.containsKey(lane.pair.id()))
                .forEach(lane -> withdrawAllBut(Set.of(), lane));
        lanes = latest;
        assign();
    }

    /** The pair, to be {@linkplain #release released} after use. Cancelling the result gives up the place in line. */
    synchronized CompletableFuture<Pair> acquire(Demand demand) {
        CompletableFuture<Pair> pair = new CompletableFuture<>();
        waiting.put(demand, pair);
        assign();
        return pair;
    }

    /** Frees the place, and learns from the pair's refusal if there was one. */
    synchronized void release(Demand demand, Pair pair, Optional<Reply.Cause> refusal) {
        Lane lane = lanes.get(pair.id());
        if (lane != null) {
            lane.sectors.remove(demand.sector());
            refusal.ifPresent(cause -> {
                switch (cause) {
                    case BUSY -> lane.contended = true;
                    case FAULT, UNAVAILABLE, LOST -> lane.refused(nanoClock.getAsLong());
                    case BAD_INPUT -> {}
                }
            });
        }
        assign();
    }

    /** Releases and acquires in one step, so that a partition which is passed on keeps its turn. */
    synchronized CompletableFuture<Pair> passOn(Demand was, Pair pair, Reply.Cause refusal, Demand again) {
        CompletableFuture<Pair> next = new CompletableFuture<>();
        waiting.put(again, next);
        release(was, pair, Optional.of(refusal));
        return next;
    }

    private void assign() {
        Map<Lane, Map<Advert.Key, Long>> wanted = new HashMap<>();
        // Once a key has no room, its long queue is spared the search, and only takes the lanes that could change to
        // it.
        Map<Advert.Key, Queue<Lane>> full = new HashMap<>();
        waiting.entrySet().removeIf(entry -> {
            Demand demand = entry.getKey();
            if (entry.getValue().isDone()) {
                return true;
            }
            boolean plain = demand.failedOn().isEmpty() && !demand.isExpress();
            Queue<Lane> cold = plain ? full.get(demand.key()) : null;
            if (cold == null) {
                List<Lane> candidates = candidates(demand);
                Optional<Lane> chosen = choose(demand, candidates);
                if (chosen.isPresent()) {
                    if (entry.getValue().complete(chosen.get().pair)) {
                        chosen.get().sectors.add(demand.sector());
                        chosen.get().granted &= demand.isExpress();
                    }
                    return true;
                }
                candidates.stream()
                        .filter(lane -> lane.contended && lane.placeOf(demand.key()) == Advert.Place.DEVICE)
                        .forEach(lane -> want(wanted, lane, demand));
                cold = toChange(demand, candidates);
                if (plain) {
                    full.put(demand.key(), cold);
                }
            }
            Optional.ofNullable(cold.poll()).ifPresent(lane -> want(wanted, lane, demand));
            return false;
        });
        for (Lane lane : lanes.values()) {
            lane.granted = false;
            Map<Advert.Key, Long> dues = wanted.getOrDefault(lane, Map.of());
            withdrawAllBut(dues.keySet(), lane);
            dues.forEach((key, due) -> bid(lane, key, due));
        }
    }

    private static void want(Map<Lane, Map<Advert.Key, Long>> wanted, Lane lane, Demand demand) {
        wanted.computeIfAbsent(lane, _ -> new HashMap<>()).putIfAbsent(demand.key(), demand.dueNanos());
    }

    private List<Lane> candidates(Demand demand) {
        List<Lane> open = lanes.values().stream()
                .filter(lane -> lane.serves(demand.key()))
                .toList();
        List<Lane> untried = open.stream()
                .filter(lane -> !demand.failedOn().contains(lane.pair.id())
                        && lane.placeOf(demand.key()) != Advert.Place.FAILED)
                .toList();
        List<Lane> fit = untried.isEmpty() ? open : untried;
        return demand.isExpress() ? apart(demand, fit) : fit;
    }

    /** Those on another host than the partition's other copy, or failing that on another node. */
    private List<Lane> apart(Demand demand, List<Lane> candidates) {
        List<Pair> taken = lanes.values().stream()
                .filter(lane -> lane.sectors.contains(demand.sector()))
                .map(lane -> lane.pair)
                .toList();
        List<Lane> otherNodes = candidates.stream()
                .filter(lane -> taken.stream().noneMatch(pair -> pair.nodeId().equals(lane.pair.nodeId())))
                .toList();
        List<Lane> otherHosts = otherNodes.stream()
                .filter(lane -> taken.stream().noneMatch(pair -> pair.host().equals(lane.pair.host())))
                .toList();
        return otherHosts.isEmpty() ? otherNodes : otherHosts;
    }

    /** The lane with the least of this sector, then the least load; among equals, the first in affinity order. */
    private static Optional<Lane> choose(Demand demand, List<Lane> candidates) {
        Comparator<Lane> byShare = comparingInt(lane -> lane.sectors.count(demand.sector()));
        Comparator<Lane> better = byShare.thenComparing(lane -> demand.isExpress() && isBusy(lane))
                .thenComparing(comparingDouble(Lane::load));
        return inAffinityOrder(demand, candidates).stream()
                .filter(lane -> lane.hasRoomFor(demand))
                .reduce((best, next) -> better.compare(next, best) < 0 ? next : best);
    }

    /** The lanes that have another circuit loaded, in the order in which to ask them to change. */
    private static Queue<Lane> toChange(Demand demand, List<Lane> candidates) {
        Advert.Key key = demand.key();
        return inAffinityOrder(demand, candidates).stream()
                .filter(lane -> lane.placeOf(key) == Advert.Place.HOST || lane.placeOf(key) == Advert.Place.DISK)
                .sorted(comparing((Lane lane) -> lane.placeOf(key))
                        .thenComparing(Scheduler::isBusy)
                        .thenComparing(lane -> !lane.bids.containsKey(key)))
                .collect(toCollection(ArrayDeque::new));
    }

    private static boolean isBusy(Lane lane) {
        return !lane.sectors.isEmpty() || lane.pair.device().running() > 0;
    }

    /** The ring of lanes, starting at the device that the content picks on its home node. */
    private static List<Lane> inAffinityOrder(Demand demand, List<Lane> candidates) {
        List<Lane> ring = new ArrayList<>(candidates);
        long before = ring.stream()
                .filter(lane -> lane.pair.nodeOrder() < demand.home())
                .count();
        long atHome = ring.stream()
                .filter(lane -> lane.pair.nodeOrder() == demand.home())
                .count();
        Collections.rotate(ring, (int) -(before + Math.floorMod(demand.contentHash(), Math.max(atHome, 1))));
        return ring;
    }

    private void bid(Lane lane, Advert.Key key, long dueNanos) {
        Lane.Bid earlier = lane.bids.get(key);
        if (earlier != null) {
            if (earlier.dueNanos() - dueNanos <= REBID_NANOS) {
                return;
            }
            earlier.reply().cancel(false);
        }
        long seniority = Duration.ofNanos(nanoClock.getAsLong() - dueNanos).toMillis();
        Lane.Bid bid = new Lane.Bid(
                bidder.apply(lane.pair, new Request.Bid(lane.pair.device().id(), key.circuit(), seniority)), dueNanos);
        lane.bids.put(key, bid);
        // On another thread, because a reply that is already there must not re-enter assign().
        var _ = bid.reply().thenAcceptAsync(reply -> answered(lane, key, bid, reply), Thread::startVirtualThread);
    }

    private synchronized void answered(Lane lane, Advert.Key key, Lane.Bid bid, Reply reply) {
        if (!lane.bids.remove(key, bid)) {
            return;
        }
        if (reply instanceof Reply.Granted(boolean spare)) {
            lane.won(key, spare, nanoClock.getAsLong());
        } else {
            lane.refused(nanoClock.getAsLong());
        }
        assign();
    }

    private static void withdrawAllBut(Set<Advert.Key> wanted, Lane lane) {
        lane.bids.entrySet().removeIf(bid -> {
            boolean unwanted = !wanted.contains(bid.getKey());
            if (unwanted) {
                bid.getValue().reply().cancel(false);
            }
            return unwanted;
        });
    }
}
