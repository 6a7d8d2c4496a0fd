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
import java.util.UUID;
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
    private Map<Pair.Id, DeviceLoad> devices = Map.of();

    Scheduler(BiFunction<Pair, Request.Bid, CompletableFuture<Reply>> bidder, LongSupplier nanoClock) {
        this.bidder = bidder;
        this.nanoClock = nanoClock;
    }

    synchronized void update(Roster roster) {
        Map<Pair.Id, DeviceLoad> latest = new LinkedHashMap<>();
        for (Pair pair : roster.pairs()) {
            DeviceLoad device = devices.getOrDefault(pair.id(), new DeviceLoad(pair));
            device.pair = pair;
            latest.put(pair.id(), device);
        }
        devices.values().stream()
                .filter(device -> !latest.containsKey(device.pair.id()))
                .forEach(device -> withdrawAllBut(Set.of(), device));
        devices = latest;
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
        DeviceLoad device = devices.get(pair.id());
        if (device != null) {
            device.sectors.remove(demand.sector());
            refusal.ifPresent(cause -> {
                switch (cause) {
                    case BUSY -> device.contended = true;
                    case FAULT, UNAVAILABLE -> device.refused(nanoClock.getAsLong());
                    case LOST -> lost(pair.nodeId());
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

    /** Closes all the node's devices until it answers again, or each would cost a partition another attempt. */
    private void lost(UUID node) {
        long now = nanoClock.getAsLong();
        devices.values().stream()
                .filter(device -> device.pair.nodeId().equals(node))
                .forEach(device -> device.refused(now));
    }

    private void assign() {
        Map<DeviceLoad, Map<Advert.Key, Long>> wanted = new HashMap<>();
        // Once a key has no room, its long queue is spared the search, and only takes the devices that could change to
        // it.
        Map<Advert.Key, Queue<DeviceLoad>> full = new HashMap<>();
        waiting.entrySet().removeIf(entry -> {
            Demand demand = entry.getKey();
            if (entry.getValue().isDone()) {
                return true;
            }
            boolean plain = demand.failedOn().isEmpty() && !demand.isExpress();
            Queue<DeviceLoad> cold = plain ? full.get(demand.key()) : null;
            if (cold == null) {
                List<DeviceLoad> candidates = candidates(demand);
                Optional<DeviceLoad> chosen = choose(demand, candidates);
                if (chosen.isPresent()) {
                    if (entry.getValue().complete(chosen.get().pair)) {
                        chosen.get().sectors.add(demand.sector());
                        chosen.get().granted &= demand.isExpress();
                    }
                    return true;
                }
                candidates.stream()
                        .filter(device -> device.contended && device.placeOf(demand.key()) == Advert.Place.DEVICE)
                        .forEach(device -> want(wanted, device, demand));
                cold = toChange(demand, candidates);
                if (plain) {
                    full.put(demand.key(), cold);
                }
            }
            Optional.ofNullable(cold.poll()).ifPresent(device -> want(wanted, device, demand));
            return false;
        });
        for (DeviceLoad device : devices.values()) {
            device.granted = false;
            Map<Advert.Key, Long> dues = wanted.getOrDefault(device, Map.of());
            withdrawAllBut(dues.keySet(), device);
            dues.forEach((key, due) -> bid(device, key, due));
        }
    }

    private static void want(Map<DeviceLoad, Map<Advert.Key, Long>> wanted, DeviceLoad device, Demand demand) {
        wanted.computeIfAbsent(device, _ -> new HashMap<>()).putIfAbsent(demand.key(), demand.dueNanos());
    }

    private List<DeviceLoad> candidates(Demand demand) {
        List<DeviceLoad> open = devices.values().stream()
                .filter(device -> device.serves(demand.key()))
                .toList();
        List<DeviceLoad> untried = open.stream()
                .filter(device -> !demand.failedOn().contains(device.pair.id())
                        && device.placeOf(demand.key()) != Advert.Place.FAILED)
                .toList();
        List<DeviceLoad> fit = untried.isEmpty() ? open : untried;
        return demand.isExpress() ? apart(demand, fit) : fit;
    }

    /** Those on another host than the partition's other copy, or failing that on another node. */
    private List<DeviceLoad> apart(Demand demand, List<DeviceLoad> candidates) {
        List<Pair> taken = devices.values().stream()
                .filter(device -> device.sectors.contains(demand.sector()))
                .map(device -> device.pair)
                .toList();
        List<DeviceLoad> otherNodes = candidates.stream()
                .filter(device -> taken.stream().noneMatch(pair -> pair.nodeId().equals(device.pair.nodeId())))
                .toList();
        List<DeviceLoad> otherHosts = otherNodes.stream()
                .filter(device -> taken.stream().noneMatch(pair -> pair.host().equals(device.pair.host())))
                .toList();
        return otherHosts.isEmpty() ? otherNodes : otherHosts;
    }

    /** The device with the least of this sector, then the least load; among equals, the first in affinity order. */
    private static Optional<DeviceLoad> choose(Demand demand, List<DeviceLoad> candidates) {
        Comparator<DeviceLoad> byShare = comparingInt(device -> device.sectors.count(demand.sector()));
        Comparator<DeviceLoad> better = byShare.thenComparing(device -> demand.isExpress() && isBusy(device))
                .thenComparing(comparingDouble(DeviceLoad::load));
        return inAffinityOrder(demand, candidates).stream()
                .filter(device -> device.hasRoomFor(demand))
                .reduce((best, next) -> better.compare(next, best) < 0 ? next : best);
    }

    /** The devices that have another circuit loaded, in the order in which to ask them to change. */
    private static Queue<DeviceLoad> toChange(Demand demand, List<DeviceLoad> candidates) {
        Advert.Key key = demand.key();
        return inAffinityOrder(demand, candidates).stream()
                .filter(device -> device.placeOf(key) == Advert.Place.HOST || device.placeOf(key) == Advert.Place.DISK)
                .sorted(comparing((DeviceLoad device) -> device.placeOf(key))
                        .thenComparing(Scheduler::isBusy)
                        .thenComparing(device -> !device.bids.containsKey(key)))
                .collect(toCollection(ArrayDeque::new));
    }

    private static boolean isBusy(DeviceLoad device) {
        return !device.sectors.isEmpty() || device.pair.device().running() > 0;
    }

    /** The ring of devices, starting at the device that the content picks on its home node. */
    private static List<DeviceLoad> inAffinityOrder(Demand demand, List<DeviceLoad> candidates) {
        List<DeviceLoad> ring = new ArrayList<>(candidates);
        long before = ring.stream()
                .filter(device -> device.pair.nodeOrder() < demand.home())
                .count();
        long atHome = ring.stream()
                .filter(device -> device.pair.nodeOrder() == demand.home())
                .count();
        Collections.rotate(ring, (int) -(before + Math.floorMod(demand.contentHash(), Math.max(atHome, 1))));
        return ring;
    }

    private void bid(DeviceLoad device, Advert.Key key, long dueNanos) {
        DeviceLoad.Bid earlier = device.bids.get(key);
        if (earlier != null) {
            if (earlier.dueNanos() - dueNanos <= REBID_NANOS) {
                return;
            }
            earlier.reply().cancel(false);
        }
        long seniority = Duration.ofNanos(nanoClock.getAsLong() - dueNanos).toMillis();
        DeviceLoad.Bid bid = new DeviceLoad.Bid(
                bidder.apply(device.pair, new Request.Bid(device.pair.device().id(), key.circuit(), seniority)),
                dueNanos);
        device.bids.put(key, bid);
        // On another thread, because a reply that is already there must not re-enter assign().
        var _ = bid.reply().thenAcceptAsync(reply -> answered(device, key, bid, reply), Thread::startVirtualThread);
    }

    private synchronized void answered(DeviceLoad device, Advert.Key key, DeviceLoad.Bid bid, Reply reply) {
        if (!device.bids.remove(key, bid)) {
            return;
        }
        if (reply instanceof Reply.Granted(boolean spare)) {
            device.won(key, spare, nanoClock.getAsLong());
        } else if (reply instanceof Reply.Refused refused && refused.cause() == Reply.Cause.LOST) {
            lost(device.pair.nodeId());
        } else {
            device.refused(nanoClock.getAsLong());
        }
        assign();
    }

    private static void withdrawAllBut(Set<Advert.Key> wanted, DeviceLoad device) {
        device.bids.entrySet().removeIf(bid -> {
            boolean unwanted = !wanted.contains(bid.getKey());
            if (unwanted) {
                bid.getValue().reply().cancel(false);
            }
            return unwanted;
        });
    }
}
