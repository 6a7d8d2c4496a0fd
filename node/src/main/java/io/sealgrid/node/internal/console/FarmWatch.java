package io.sealgrid.node.internal.console;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toSet;

import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.client.cluster.FarmLink;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.client.cluster.Roster;
import io.sealgrid.client.cluster.Survey;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.node.internal.jobs.FarmJobs;
import io.sealgrid.node.internal.jobs.Poll;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.apache.ignite.IgniteException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The console's place in a farm. One thread joins and looks at it, so a hundred open pages cost the nodes what one does.
 * While there is no farm, its methods throw a {@link ClusterException} that says why. Thread-safe.
 */
public final class FarmWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FarmWatch.class);
    private static final Duration PERIOD = Duration.ofSeconds(2);
    private static final Duration PATIENCE = Duration.ofSeconds(3);
    private static final Duration DEPARTED_TOLD = Duration.ofHours(1);

    private record Seen(Membership membership, Look look) {}

    private final Supplier<Membership> join;
    private final Thread thread =
            Thread.ofPlatform().daemon().name("sealgrid-console").unstarted(this::run);
    private final Semaphore hurry = new Semaphore(0);
    private final Map<String, Look.Departed> known = new TreeMap<>();
    private final SeenFrontEnds frontEnds = new SeenFrontEnds(DEPARTED_TOLD);
    private volatile @Nullable Seen seen;
    private volatile String whyNot = "the console is joining the farm";
    private volatile boolean closed;

    /** Joining is tried until it succeeds. */
    public FarmWatch(Supplier<Membership> join) {
        this.join = join;
    }

    public void start() {
        thread.start();
    }

    /** As it was a few seconds ago at most. */
    public Look look() {
        return seen().look();
    }

    public FarmJobs jobs() {
        return new FarmJobs(membership());
    }

    @Override
    public void close() {
        closed = true;
        hurry.release();
        Uninterruptibles.joinUninterruptibly(thread);
    }

    Membership membership() {
        return seen().membership();
    }

    void lookSoon() {
        hurry.release();
    }

    private Seen seen() {
        Seen last = seen;
        if (last == null) {
            throw new ClusterException(whyNot);
        }
        return last;
    }

    private void run() {
        while (!closed) {
            try (Membership membership = join.get()) {
                FarmLink link = new FarmLink(membership);
                while (!closed) {
                    watch(membership, link);
                    rest();
                }
            } catch (RuntimeException away) {
                lose(String.valueOf(away.getMessage()));
                rest();
            }
        }
    }

    private void watch(Membership membership, FarmLink link) {
        try {
            Look look = look(membership, link);
            if (seen == null) {
                LOG.info("ready: the console sees {} nodes", look.nodes().size());
            }
            seen = new Seen(membership, look);
        } catch (IgniteException | IllegalStateException | ClusterException | InterruptedException lost) {
            lose("the console has lost the farm");
        }
    }

    private Look look(Membership membership, FarmLink link) throws InterruptedException {
        CompletableFuture<Roster> roster =
                CompletableFuture.supplyAsync(() -> link.poll(PATIENCE), Thread::startVirtualThread);
        CompletableFuture<Poll> overview = CompletableFuture.supplyAsync(
                () -> new FarmJobs(membership).overview(PATIENCE), Thread::startVirtualThread);
        List<Survey.Entry> nodes = Survey.of(membership.ignite(), PATIENCE);
        if (overview.handle((_, failure) -> failure != null).join()
                || !membership.isJoined()
                || nodes.stream().noneMatch(Survey.Entry.Answered.class::isInstance)) {
            throw new ClusterException("no node answers");
        }
        Instant now = Instant.now();
        return new Look(
                now,
                nodes,
                roster.join(),
                overview.join(),
                departed(nodes, roster.join(), now),
                frontEnds.missing(overview.join().answer().getFrontEndsList(), now));
    }

    private List<Look.Departed> departed(List<Survey.Entry> nodes, Roster roster, Instant now) {
        Set<String> present = nodes.stream().map(Survey.Entry::node).collect(toSet());
        for (String node : present) {
            Set<String> circuits = roster.pairs().stream()
                    .filter(pair -> pair.nodeName().equals(node))
                    .flatMap(pair -> pair.device().keys().stream())
                    .map(Advert.Key::circuit)
                    .collect(toSet());
            // A dying node stops advertising before it leaves.
            known.merge(
                    node,
                    new Look.Departed(node, now, circuits),
                    (old, fresh) -> circuits.isEmpty() ? new Look.Departed(node, now, old.circuits()) : fresh);
        }
        known.values().removeIf(node -> node.lastSeen().plus(DEPARTED_TOLD).isBefore(now));
        return known.values().stream()
                .filter(node -> !present.contains(node.node()))
                .toList();
    }

    private void lose(String why) {
        if (!closed && (seen != null || !why.equals(whyNot))) {
            LOG.warn("{}; trying again", why);
        }
        whyNot = why;
        seen = null;
    }

    private void rest() {
        // A join that fails makes Ignite interrupt this thread, which would fail every later one too.
        Thread.interrupted();
        var _ = Uninterruptibles.tryAcquireUninterruptibly(hurry, closed ? 0 : PERIOD.toMillis(), MILLISECONDS);
        var _ = hurry.drainPermits();
    }
}
