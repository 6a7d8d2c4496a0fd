package io.sealgrid.node.server;

import static java.util.Comparator.comparingLong;

import io.sealgrid.client.messages.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/**
 * The right to put a partition on one device, shared among all clients. There is no queue of work behind it, only a line
 * of bids, at most one for each client. Thread-safe.
 */
final class Permits {
    /** Time enough for the winner of a bid to send its partition. */
    static final Duration RESERVATION = Duration.ofSeconds(1);

    private record Bid(UUID client, long dueNanos, CompletableFuture<Reply> reply) {}

    private record Reservation(UUID client, long untilNanos) {}

    private final LongSupplier nanoClock;
    private final PriorityQueue<Bid> bids = new PriorityQueue<>(comparingLong(Bid::dueNanos));
    private final List<Reservation> reservations = new ArrayList<>();
    private int capacity;
    private int taken;

    Permits(LongSupplier nanoClock) {
        this.nanoClock = nanoClock;
    }

    /**
     * The device's pipeline, and a few more that wait on the node so that the next can start without a gap. More would
     * tie work to a slow card, and make urgent work wait.
     */
    synchronized void fit(int depth) {
        capacity = depth + Math.max(1, depth / 3);
    }

    synchronized int capacity() {
        return capacity;
    }

    synchronized int waitingClients() {
        return (int) bids.stream().filter(bid -> !bid.reply().isDone()).count();
    }

    synchronized boolean tryAcquire(UUID client) {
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
    synchronized CompletableFuture<Reply> bid(UUID client, Duration seniority) {
        bids.stream()
                .filter(earlier -> earlier.client().equals(client))
                .forEach(earlier -> earlier.reply().cancel(false));
        Bid bid = new Bid(client, nanoClock.getAsLong() - seniority.toNanos(), new CompletableFuture<>());
        bids.add(bid);
        grant();
        return bid.reply();
    }

    synchronized void refuseBids(Reply refusal) {
        bids.forEach(bid -> bid.reply().complete(refusal));
        bids.clear();
        reservations.clear();
    }

    /** Takes back what was not used in time, and gives free permits to the most senior bids. */
    synchronized void grant() {
        long now = nanoClock.getAsLong();
        reservations.removeIf(reservation -> now - reservation.untilNanos() >= 0);
        bids.removeIf(bid -> bid.reply().isDone());
        while (free() > 0 && !bids.isEmpty()) {
            Bid winner = bids.remove();
            boolean spare = bids.isEmpty() && free() > 1;
            if (winner.reply().complete(new Reply.Granted(spare)) && !spare) {
                reservations.add(new Reservation(winner.client(), now + RESERVATION.toNanos()));
            }
        }
    }

    private int free() {
        return capacity - taken - reservations.size();
    }
}
