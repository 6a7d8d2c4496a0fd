package io.sealgrid.proofs.host;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Shares a loop among threads. Unlike a parallel stream, it never returns while one of them still runs, not even on
 * failure, so the caller may then free the native memory that they used.
 */
public record Workers(int threads) {
    /** The body of a loop over {@code from <= i < to}. */
    @FunctionalInterface
    public interface Range {
        void run(long from, long to);
    }

    public Workers {
        checkArgument(threads > 0, "at least one thread is needed");
    }

    /** One thread for each CPU that the process may use. The JVM heeds its affinity and its cgroup's quota. */
    public static Workers all() {
        return new Workers(Runtime.getRuntime().availableProcessors());
    }

    /**
     * Cuts {@code [0, count)} into ranges of {@code step}, which start in order. The calling thread takes part. After a
     * failure no new range starts, and the first failure is thrown.
     *
     * @throws CancellationException if the calling thread is interrupted, which it then stays
     */
    public void forRanges(long count, long step, Range body) {
        checkArgument(step > 0, "the step must be positive");
        AtomicLong next = new AtomicLong();
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        Thread caller = Thread.currentThread();
        Runnable loop = () -> {
            try {
                for (long from; failure.get() == null && (from = next.getAndAdd(step)) < count; ) {
                    if (caller.isInterrupted()) {
                        throw new CancellationException("interrupted");
                    }
                    body.run(from, Math.min(count, from + step));
                }
            } catch (RuntimeException | Error e) {
                failure.compareAndSet(null, e);
            }
        };
        List<Thread> others = new ArrayList<>();
        try {
            for (int i = 1; i < Math.min(threads, Math.ceilDiv(count, step)); i++) {
                others.add(Thread.ofPlatform()
                        .daemon()
                        .name("sealgrid-worker-" + i)
                        .start(loop));
            }
            loop.run();
        } finally {
            others.forEach(Uninterruptibles::joinUninterruptibly);
        }
        Throwable first = failure.get();
        if (first != null) {
            Throwables.throwIfUnchecked(first);
        }
    }
}
