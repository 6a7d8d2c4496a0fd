package io.sealgrid.node.internal.intake;

import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;

/** Shares out a fixed number of bytes to those who are due first. Thread-safe. */
final class MemoryQuota {
    private final long capacity;
    private final NavigableSet<Claim> waiting = new TreeSet<>(
            Comparator.<Claim>comparingLong(claim -> claim.dueNanos).thenComparingLong(claim -> claim.number));
    private long claims;
    private long used;

    /** A place in the queue, and then the bytes. Closing gives up either. */
    final class Claim implements AutoCloseable {
        private final long dueNanos;
        private final long number = claims++;
        private final CountDownLatch granted = new CountDownLatch(1);
        private long bytes;

        private Claim(long bytes, long dueNanos) {
            this.bytes = bytes;
            this.dueNanos = dueNanos;
        }

        void await() throws InterruptedException {
            granted.await();
        }

        /** Corrects a granted claim to what is really used. If that overdraws the quota, others wait. */
        void resize(long newBytes) {
            synchronized (MemoryQuota.this) {
                used += newBytes - bytes;
                bytes = newBytes;
                grant();
            }
        }

        @Override
        public void close() {
            synchronized (MemoryQuota.this) {
                if (waiting.remove(this)) {
                    bytes = 0;
                }
                resize(0);
            }
        }
    }

    MemoryQuota(long capacity) {
        this.capacity = capacity;
    }

    /** One that is larger than the quota is granted when it is alone. */
    synchronized Claim claim(long bytes, long dueNanos) {
        Claim claim = new Claim(bytes, dueNanos);
        waiting.add(claim);
        grant();
        return claim;
    }

    private void grant() {
        while (!waiting.isEmpty() && (used == 0 || used + waiting.getFirst().bytes <= capacity)) {
            Claim next = waiting.removeFirst();
            used += next.bytes;
            next.granted.countDown();
        }
    }
}
