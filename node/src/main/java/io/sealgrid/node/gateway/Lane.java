package io.sealgrid.node.gateway;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;

/** Shares out a fixed amount, of memory or of anything else, to those who are due first. Thread-safe. */
final class Lane {
    private record Claim(long dueNanos, long number, long amount, CompletableFuture<Void> granted) {}

    private final long capacity;
    private final NavigableSet<Claim> waiting =
            new TreeSet<>(Comparator.comparingLong(Claim::dueNanos).thenComparingLong(Claim::number));
    private long claims;
    private long used;

    Lane(long capacity) {
        this.capacity = capacity;
    }

    /**
     * Completes once the amount is granted, and never if the holder ends first. One that is larger than the lane takes all
     * of it.
     *
     * @param holder gives the amount back when it completes in any way
     */
    CompletableFuture<Void> claim(long amount, long dueNanos, CompletableFuture<?> holder) {
        Claim claim;
        synchronized (this) {
            claim = new Claim(dueNanos, claims++, Math.min(amount, capacity), new CompletableFuture<>());
            waiting.add(claim);
        }
        var _ = holder.whenComplete((_, _) -> release(claim));
        grant();
        return claim.granted();
    }

    private void release(Claim claim) {
        synchronized (this) {
            if (!waiting.remove(claim)) {
                used -= claim.amount();
            }
        }
        grant();
    }

    private void grant() {
        List<Claim> granted = new ArrayList<>();
        synchronized (this) {
            while (!waiting.isEmpty() && used + waiting.getFirst().amount() <= capacity) {
                granted.add(waiting.removeFirst());
                used += granted.getLast().amount();
            }
        }
        granted.forEach(claim -> claim.granted().complete(null));
    }
}
