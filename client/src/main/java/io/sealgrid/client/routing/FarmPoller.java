package io.sealgrid.client.routing;

import io.sealgrid.client.cluster.FarmLink;
import io.sealgrid.client.cluster.Roster;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.ObjLongConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the nodes twice a second what they offer, on a thread of its own. Thread-safe. */
final class FarmPoller implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FarmPoller.class);
    private static final Duration PERIOD = Duration.ofMillis(500);

    /** A node that is slower than this to describe itself holds nobody up. */
    private static final Duration WAIT = Duration.ofMillis(250);

    private static final Duration FIRST_WAIT = Duration.ofSeconds(2);

    private final FarmLink link;
    private final ObjLongConsumer<Roster> listener;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("sealgrid-router").factory());
    private volatile Roster latest = new Roster(List.of(), List.of());

    /** Polls once before it returns. The listener gets each roster, and the time at which its poll began. */
    FarmPoller(FarmLink link, ObjLongConsumer<Roster> listener) {
        this.link = link;
        this.listener = listener;
        poll(FIRST_WAIT);
        long period = PERIOD.toMillis();
        var _ = thread.scheduleWithFixedDelay(() -> poll(WAIT), period, period, TimeUnit.MILLISECONDS);
    }

    Roster latest() {
        return latest;
    }

    /** Polls twice after a change, since the first answers may be to questions from before it. */
    CompletableFuture<Void> refreshAfter(CompletableFuture<?> change) {
        return change.thenRunAsync(() -> poll(WAIT), thread).thenRunAsync(() -> poll(WAIT), thread);
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }

    private void poll(Duration wait) {
        try {
            long start = System.nanoTime();
            Roster roster = link.poll(wait);
            latest = roster;
            listener.accept(roster, start);
        } catch (RuntimeException failure) {
            LOG.error("cannot poll the farm", failure);
        }
    }
}
