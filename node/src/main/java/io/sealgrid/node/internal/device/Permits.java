package io.sealgrid.node.internal.device;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toCollection;

import io.sealgrid.client.messages.Reply;
import io.sealgrid.proofs.circuits.CircuitId;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The right to put a partition on one device, shared among all clients. There is no queue of work behind it, only a line
 * of bids, at most one for each client and circuit. Permits are for one circuit at a time. Thread-safe.
 */
final class Permits {
    /** Time enough for the winner of a bid to send its partition. */
    static final Duration RESERVATION = Duration.ofSeconds(1);

    private record Bid(UUID client, CircuitDemand demand, CompletableFuture<Reply> reply) {}

    private record Reservation(UUID client, long untilNanos) {}

    private final LongSupplier nanoClock;
    private final List<Bid> bids = new ArrayList<>();
    private final List<Reservation> reservations = new ArrayList<>();
    private @Nullable CircuitId circuit;
    private int capacity = 1;
    private int taken;

    Permits(LongSupplier nanoClock) {
        this.nanoClock = nanoClock;
    }

    /**
     * The device's pipeline, and a few more that wait on the node so that the next can start without a gap. More would
     * tie work to a slow card, and make urgent work wait.
     */
    synchronized void open(CircuitId loaded, int depth) {
        circuit = loaded;
        capacity = depth + Math.max(1, depth / 3);
        grant();
    }

    /** Bids stay in line. */
    synchronized void close() {
        circuit = null;
        reservations.clear();
    }

    /** The most senior bid for each circuit, the most senior first. */
    synchronized List<CircuitDemand> demands() {
        Set<CircuitId> seen = new HashSet<>();
        return waiting()
                .map(Bid::demand)
                .filter(demand -> seen.add(demand.circuit()))
                .toList();
    }

    synchronized boolean isUnused() {
        return taken == 0 && reservations.isEmpty();
    }

    synchronized int capacity() {
        return capacity;
    }

    synchronized int waitingClients() {
        return (int) waiting().map(Bid::client).distinct().count();
    }

    synchronized boolean tryAcquire(UUID client, CircuitId wanted) {
        if (!wanted.equals(circuit)) {
            return false;
        }
        grant();
        boolean reserved = reservations.stream()
                .filter(reservation -> reservation.client().equals(client))
                .findFirst()
                .map(reservations::remove)
                .orElse(false);
        if (!reserved && free() <= 0) {
            return false;
        }
        taken++;
        return true;
    }

    synchronized void release() {
        taken--;
        grant();
    }

    /** Seniority is a duration, so that clients are compared without trusting their clocks. */
    synchronized CompletableFuture<Reply> bid(UUID client, CircuitId wanted, Duration seniority) {
        bids.stream()
                .filter(earlier -> earlier.client().equals(client)
                        && earlier.demand().circuit().equals(wanted))
                .forEach(earlier -> earlier.reply().cancel(false));
        Bid bid = new Bid(
                client,
                new CircuitDemand(wanted, nanoClock.getAsLong() - seniority.toNanos()),
                new CompletableFuture<>());
        bids.add(bid);
        bids.sort(comparing(Bid::demand, CircuitDemand.SENIOR_FIRST));
        grant();
        return bid.reply();
    }

    synchronized void refuseBids(Reply refusal) {
        bids.forEach(bid -> bid.reply().complete(refusal));
        bids.clear();
        reservations.clear();
    }

    synchronized void refuseBidsFor(CircuitId barred, Reply refusal) {
        waiting()
                .filter(bid -> bid.demand().circuit().equals(barred))
                .forEach(bid -> bid.reply().complete(refusal));
    }

    /** Takes back what was not used in time, and gives free permits to the most senior bids. */
    synchronized void grant() {
        long now = nanoClock.getAsLong();
        reservations.removeIf(reservation -> now - reservation.untilNanos() >= 0);
        bids.removeIf(bid -> bid.reply().isDone());
        Queue<Bid> line =
                waiting().filter(bid -> bid.demand().circuit().equals(circuit)).collect(toCollection(ArrayDeque::new));
        while (free() > 0 && !line.isEmpty()) {
            Bid winner = line.remove();
            boolean spare = line.isEmpty() && free() > 1;
            if (winner.reply().complete(new Reply.Granted(spare)) && !spare) {
                reservations.add(new Reservation(winner.client(), now + RESERVATION.toNanos()));
            }
        }
    }

    private Stream<Bid> waiting() {
        return bids.stream().filter(bid -> !bid.reply().isDone());
    }

    private int free() {
        return capacity - taken - reservations.size();
    }
}
