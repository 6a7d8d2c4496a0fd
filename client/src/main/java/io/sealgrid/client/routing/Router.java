package io.sealgrid.client.routing;

import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.client.cluster.FarmLink;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.cluster.ProofCache;
import io.sealgrid.client.cluster.Roster;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import io.sealgrid.client.messages.Urgency;
import io.sealgrid.proofs.Quoting;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes partitions to devices until one delivers. {@link #route} blocks, and is meant for virtual threads. */
public final class Router implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Router.class);
    private static final Duration POLL_PERIOD = Duration.ofMillis(500);

    /** A node that is slower than this to describe itself holds nobody up. */
    private static final Duration POLL_WAIT = Duration.ofMillis(250);

    private static final Duration FIRST_POLL_WAIT = Duration.ofSeconds(2);
    private static final int WINNING_COPIES = 2;

    /**
     * One sector's part in routing.
     *
     * @param number that of its submission
     * @param label for the nodes' logs
     * @param dueNanos when it was submitted, less the head start of its priority
     * @param outcome once this completes in any way, all its work is cancelled
     */
    public record Job(
            long number, String label, Advert.Key key, long dueNanos, boolean reuse, CompletableFuture<?> outcome) {}

    /** A proof that has passed the caller's check, or a refusal for bad input. */
    public record Answer(Pair pair, Reply reply, int attempts) {}

    /** One partition to be proved. The first answer ends all its copies. */
    private record Errand(
            Job job,
            int partition,
            Payload payload,
            String content,
            Function<byte[], Optional<String>> check,
            CompletableFuture<Answer> answer) {}

    private record Admitted(Advert.Key key, long sinceNanos, Consumer<ClusterException> fail) {}

    private final FarmLink link;
    private final Scheduler scheduler;
    private final Outages outages;
    private final Map<Long, Admitted> jobs = new ConcurrentHashMap<>();
    private volatile Roster latest = new Roster(List.of(), List.of());
    private final Set<String> warnings = new HashSet<>();
    private final ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("sealgrid-router").factory());

    /** The patience is how long work waits while no pair serves its circuit. */
    public Router(Membership membership, Duration patience) {
        link = new FarmLink(membership);
        scheduler = new Scheduler((pair, bid) -> link.call(pair.nodeId(), bid), System::nanoTime);
        outages = new Outages(patience);
        poll(FIRST_POLL_WAIT);
        long period = POLL_PERIOD.toMillis();
        var _ = poller.scheduleWithFixedDelay(() -> poll(POLL_WAIT), period, period, TimeUnit.MILLISECONDS);
    }

    /** Watches over a job until it ends, and fails it if no pair is in prospect. */
    public void admit(Job job, Consumer<ClusterException> fail) {
        jobs.put(job.number(), new Admitted(job.key(), System.nanoTime(), fail));
        var _ = job.outcome().whenComplete((_, _) -> jobs.remove(job.number()));
    }

    /**
     * Tries pair after pair. Winning PoSt does so on two nodes at once, since it cannot wait for a death to be noticed.
     *
     * @param assignment called again if memory was short while the partition waited
     * @param check names what is wrong with a proof, if anything
     * @throws ClusterException once the partition has used up its attempts
     */
    public Answer route(Job job, int partition, Supplier<byte[]> assignment, Function<byte[], Optional<String>> check) {
        Payload payload = new Payload(assignment);
        String content = ProofCache.contentKey(job.key(), payload.bytes());
        CompletableFuture<Answer> answer = new CompletableFuture<>();
        var _ = job.outcome().whenComplete((_, _) -> answer.cancel(false));
        Errand errand = new Errand(job, partition, payload, content, check, answer);
        if (Urgency.of(job.key().circuit()) != Urgency.WINNING) {
            run(errand, 0);
            return answer.join();
        }
        AtomicInteger failed = new AtomicInteger();
        for (int i = 0; i < WINNING_COPIES; i++) {
            int copy = i;
            Thread.ofPlatform().daemon().name("sealgrid-winning").start(() -> {
                try {
                    run(errand, copy);
                } catch (RuntimeException | Error failure) {
                    if (failed.incrementAndGet() == WINNING_COPIES) {
                        answer.completeExceptionally(failure);
                    }
                }
            });
        }
        return answer.join();
    }

    /** The farm as it was half a second ago at most, if its nodes answer. */
    public Roster roster() {
        return latest;
    }

    /**
     * Has each node that serves a circuit load or evict its SRS, and sums the bytes. The result fails with a {@link
     * ClusterException} if any node refuses, once all have answered.
     */
    public CompletableFuture<Long> moveSrs(Advert.Key key, Request request) {
        Roster roster = latest;
        Map<String, CompletableFuture<Reply>> replies = new TreeMap<>();
        roster.holding(key)
                .forEach(pair -> replies.computeIfAbsent(pair.nodeName(), _ -> link.call(pair.nodeId(), request)));
        if (replies.isEmpty()) {
            return CompletableFuture.failedFuture(new ClusterException(roster.whyNoneServes(key)));
        }
        // Twice, since the first answers may be to questions from before the change.
        return CompletableFuture.allOf(replies.values().toArray(CompletableFuture<?>[]::new))
                .thenRunAsync(() -> poll(POLL_WAIT), poller)
                .thenRunAsync(() -> poll(POLL_WAIT), poller)
                .thenApplyAsync(_ -> movedBytes(replies), Thread::startVirtualThread);
    }

    @Override
    public void close() {
        poller.shutdownNow();
    }

    /** Returns once the errand has its answer. */
    private void run(Errand errand, int copy) {
        Job job = errand.job();
        long dueNanos =
                job.dueNanos() - Urgency.of(job.key().circuit()).headStart().toNanos();
        Attempts attempts = new Attempts(job.label(), errand.partition());
        Supplier<Demand> next = () -> new Demand(
                dueNanos,
                job.number(),
                errand.partition(),
                copy,
                job.key(),
                errand.content().hashCode(),
                link.homeOf(errand.content()),
                attempts.failedOn());
        Demand demand = next.get();
        Pair pair = await(scheduler.acquire(demand), errand.answer());
        while (true) {
            Reply.Refused refused;
            try {
                if (errand.answer().isDone()) {
                    throw new CancellationException();
                }
                // A wrong proof must not come back from the cache, nor one copy wait there for the other.
                boolean reuse = job.reuse() && !attempts.sawWrongProof() && !demand.isExpress();
                Request request = new Request.Prove(
                        pair.device().id(),
                        job.key().circuit(),
                        job.label(),
                        errand.partition(),
                        reuse,
                        Duration.ofNanos(System.nanoTime() - dueNanos).toMillis(),
                        errand.payload().bytes());
                Reply reply = await(link.call(pair.nodeId(), request), errand.answer());
                Optional<Reply.Refused> refusal = attempts.judge(pair, reply, errand.check());
                if (refusal.isEmpty()) {
                    // In this order, so that a copy which is still waiting does not take the pair.
                    errand.answer().complete(new Answer(pair, reply, attempts.count()));
                    scheduler.release(demand, pair, Optional.empty());
                    return;
                }
                refused = refusal.get();
            } catch (RuntimeException | Error over) {
                scheduler.release(demand, pair, Optional.empty());
                throw over;
            }
            Demand was = demand;
            demand = next.get();
            pair = await(scheduler.passOn(was, pair, refused.cause(), demand), errand.answer());
        }
    }

    private static long movedBytes(Map<String, CompletableFuture<Reply>> replies) {
        long bytes = 0;
        List<String> refusals = new ArrayList<>();
        for (Map.Entry<String, CompletableFuture<Reply>> reply : replies.entrySet()) {
            switch (reply.getValue().join()) {
                case Reply.Moved moved -> bytes += moved.bytes();
                case Reply.Refused refused -> refusals.add("node " + reply.getKey() + " " + refused.reason());
                default -> refusals.add("node " + reply.getKey() + " gave an answer that does not fit");
            }
        }
        if (!refusals.isEmpty()) {
            throw new ClusterException(Quoting.printable(String.join("; ", refusals)));
        }
        return bytes;
    }

    private void poll(Duration wait) {
        try {
            long start = System.nanoTime();
            Roster roster = link.poll(wait);
            latest = roster;
            scheduler.update(roster);
            outages.observe(roster, start);
            // A job that came during the poll may be for a node that the poll missed.
            List<Admitted> earlier = jobs.values().stream()
                    .filter(job -> job.sinceNanos() - start < 0)
                    .toList();
            for (Admitted admitted : earlier) {
                review(admitted, roster, start);
            }
        } catch (RuntimeException failure) {
            LOG.error("cannot poll the farm", failure);
        }
    }

    private void review(Admitted admitted, Roster roster, long nowNanos) {
        Advert.Key key = admitted.key();
        if (outages.isHopeless(roster, key, admitted.sinceNanos(), nowNanos)) {
            // The application's callbacks run in that call, and must not hold up the polling.
            Thread.startVirtualThread(() -> admitted.fail().accept(new ClusterException(roster.whyNoneServes(key))));
        } else if (roster.serving(key).isEmpty()) {
            warnOnce(roster.whyNoneServes(key) + "; waiting");
        } else {
            roster.withAnotherKey(key).forEach(why -> warnOnce(why + ", so it is left out"));
        }
    }

    private void warnOnce(String warning) {
        if (warnings.size() > 1_000) {
            warnings.clear();
        }
        if (warnings.add(warning)) {
            LOG.warn("{}", warning);
        }
    }

    private static <T> T await(CompletableFuture<T> step, CompletableFuture<?> end) {
        var _ = end.whenComplete((_, _) -> step.cancel(false));
        return step.join();
    }

    /** A partition's bytes, which a long queue may give up and make again. */
    private static final class Payload {
        private final Supplier<byte[]> source;
        private SoftReference<byte[]> kept = new SoftReference<>(null);

        Payload(Supplier<byte[]> source) {
            this.source = source;
        }

        synchronized byte[] bytes() {
            byte[] bytes = kept.get();
            if (bytes == null) {
                bytes = source.get();
                kept = new SoftReference<>(bytes);
            }
            return bytes;
        }
    }
}
