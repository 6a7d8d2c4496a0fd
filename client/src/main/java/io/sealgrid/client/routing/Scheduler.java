package io.sealgrid.client.routing;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.cluster.Roster;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;

/**
 * Gives waiting partitions their pairs, the most urgent first. A partition is bound to a pair only once that pair has
 * room, so a fast device takes more than a slow one. While partitions wait, it keeps a bid at each contended pair.
 * Thread-safe.
 */
final class Scheduler {
    /** A bid is replaced for a partition that is this much more urgent. */
    private static final long REBID_NANOS = Duration.ofSeconds(1).toNanos();

    private final BiFunction<Pair, Request.Bid, CompletableFuture<Reply>> bidder;
    private final LongSupplier nanoClock;
    private final NavigableMap<Demand, CompletableFuture<Pair>> waiting = new TreeMap<>(
            comparingLong(Demand::dueNanos).thenComparingLong(Demand::sector).thenComparingInt(Demand::partition));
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
                .forEach(Scheduler::withdraw);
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
        Map<Lane, Long> wanted = new HashMap<>();
        // Once a key has no room, its long queue is spared the search.
        Set<Advert.Key> full = new HashSet<>();
        waiting.entrySet().removeIf(entry -> {
            Demand demand = entry.getKey();
            if (entry.getValue().isDone()
                    || (full.contains(demand.key()) && demand.failedOn().isEmpty())) {
                return entry.getValue().isDone();
            }
            List<Lane> candidates = candidates(demand);
            Optional<Lane> chosen = choose(demand, candidates);
            if (chosen.isEmpty()) {
                candidates.forEach(lane -> wanted.putIfAbsent(lane, demand.dueNanos()));
                if (demand.failedOn().isEmpty()) {
                    full.add(demand.key());
                }
            } else if (entry.getValue().complete(chosen.get().pair)) {
                chosen.get().sectors.add(demand.sector());
                chosen.get().granted = false;
            }
            return chosen.isPresent();
        });
        for (Lane lane : lanes.values()) {
            lane.granted = false;
            Long due = lane.contended ? wanted.get(lane) : null;
            if (due == null) {
                withdraw(lane);
            } else if (lane.bid == null || lane.bid.dueNanos() - due > REBID_NANOS) {
                bid(lane, due);
            }
        }
    }

    private List<Lane> candidates(Demand demand) {
        List<Lane> open = lanes.values().stream()
                .filter(lane -> lane.isOpen() && lane.pair.device().keys().contains(demand.key()))
                .toList();
        List<Lane> untried = open.stream()
                .filter(lane -> !demand.failedOn().contains(lane.pair.id()))
                .toList();
        return untried.isEmpty() ? open : untried;
    }

    /** The lane with the least of this sector, then the least load; among equals, the first in affinity order. */
    private static Optional<Lane> choose(Demand demand, List<Lane> candidates) {
        Comparator<Lane> byShare = comparingInt(lane -> lane.sectors.count(demand.sector()));
        Comparator<Lane> better = byShare.thenComparing(comparingDouble(Lane::load));
        return inAffinityOrder(demand, candidates).stream()
                .filter(Lane::hasRoom)
                .reduce((best, next) -> better.compare(next, best) < 0 ? next : best);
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

    private void bid(Lane lane, long dueNanos) {
        withdraw(lane);
        long seniority = Duration.ofNanos(nanoClock.getAsLong() - dueNanos).toMillis();
        Lane.Bid bid = new Lane.Bid(
                bidder.apply(lane.pair, new Request.Bid(lane.pair.device().id(), seniority)), dueNanos);
        lane.bid = bid;
        // On another thread, because a reply that is already there must not re-enter assign().
        var _ = bid.reply().thenAcceptAsync(reply -> answered(lane, bid, reply), Thread::startVirtualThread);
    }

    private synchronized void answered(Lane lane, Lane.Bid bid, Reply reply) {
        if (!bid.equals(lane.bid)) {
            return;
        }
        lane.bid = null;
        if (reply instanceof Reply.Granted(boolean spare)) {
            lane.contended = !spare;
            lane.granted = true;
        } else {
            lane.refused(nanoClock.getAsLong());
        }
        assign();
    }

    private static void withdraw(Lane lane) {
        if (lane.bid != null) {
            lane.bid.reply().cancel(false);
            lane.bid = null;
        }
    }
}
