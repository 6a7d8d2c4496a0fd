package io.sealgrid.node.internal.srs;

import com.google.common.base.Throwables;
import io.sealgrid.proofs.internal.concurrent.Completions;
import io.sealgrid.proofs.params.Progress;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Gives up on reading files once that makes no progress, as on a dead NFS mount. Such a read cannot be interrupted, so it runs on a
 * thread of its own, which is left behind. Thread-safe.
 */
public final class StallGuard {
    /** Far longer than a chunk of a file or the compiling of a circuit takes. */
    public static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Duration patience;

    /** The reads that were given up and have not ended. Each holds memory, so it is not tried again meanwhile. */
    private final Set<String> stuck = ConcurrentHashMap.newKeySet();

    public StallGuard(Duration patience) {
        this.patience = patience;
    }

    /** For a short read that is not tried again if it stalls. */
    public static <T> T look(String what, Supplier<T> read) {
        return new StallGuard(PATIENCE).run(what, read);
    }

    /** For a short read. */
    public <T> T run(String what, Supplier<T> read) {
        return run(what, _ -> read.get(), Progress.NONE, _ -> {});
    }

    /**
     * Returns what the read returns, and throws what it throws.
     *
     * @param discard gets a result that comes too late
     * @throws UncheckedIOException if the read stalls
     * @throws CancellationException if the caller is interrupted, which it then stays
     */
    public <T> T run(String what, Function<Progress, T> read, Progress progress, Consumer<T> discard) {
        if (stuck.contains(what)) {
            throw stalled("an earlier read of %s still hangs".formatted(what));
        }
        AtomicLong lastProgress = new AtomicLong(System.nanoTime());
        Progress watched = (stage, done, total) -> {
            lastProgress.set(System.nanoTime());
            progress.update(stage, done, total);
        };
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread reader = Thread.ofPlatform().daemon().name("sealgrid-reader").start(() -> {
            try {
                result.complete(read.apply(watched));
            } catch (RuntimeException | Error failure) {
                result.completeExceptionally(failure);
            }
        });
        try {
            return await(result, lastProgress);
        } catch (TimeoutException stall) {
            abandon(what, reader, result, discard);
            throw stalled("reading %s has made no progress for %s s".formatted(what, patience.toMillis() / 1e3));
        } catch (InterruptedException signal) {
            abandon(what, reader, result, discard);
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        } catch (ExecutionException failure) {
            Throwables.throwIfUnchecked(Completions.unwrap(failure));
            throw new IllegalStateException(failure);
        }
    }

    private <T> T await(CompletableFuture<T> result, AtomicLong lastProgress)
            throws InterruptedException, ExecutionException, TimeoutException {
        while (true) {
            long seen = lastProgress.get();
            try {
                return result.get(seen + patience.toNanos() - System.nanoTime(), TimeUnit.NANOSECONDS);
            } catch (TimeoutException quiet) {
                if (lastProgress.get() == seen) {
                    throw quiet;
                }
            }
        }
    }

    private <T> void abandon(String what, Thread reader, CompletableFuture<T> result, Consumer<T> discard) {
        stuck.add(what);
        var _ = result.thenAccept(discard).whenComplete((_, _) -> stuck.remove(what));
        // Interrupting closes the reader's file, which waits for the read that hangs.
        Thread.ofPlatform().daemon().start(reader::interrupt);
    }

    private static UncheckedIOException stalled(String message) {
        return new UncheckedIOException(message + "; is its disk or mount dead?", new InterruptedIOException());
    }
}
