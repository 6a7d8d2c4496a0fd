package io.sealgrid.client.routing;

import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.client.cluster.FarmLink;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.cluster.Roster;
import io.sealgrid.client.internal.jobs.Timeline;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Takes partitions to devices until one delivers. {@link #route} blocks, and is meant for virtual threads. */
public final class Router implements AutoCloseable {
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

    private final FarmLink link;
    private final Scheduler scheduler;
    private final OutageWatch outages = new OutageWatch();
    private final FarmPoller poller;
    private final Duration patience;

    /** The patience is how long work waits while no pair serves its circuit. */
    public Router(Membership membership, Duration patience) {
        this.patience = patience;
        link = new FarmLink(membership);
        scheduler = new Scheduler((pair, bid) -> link.call(pair.nodeId(), bid), System::nanoTime);
        poller = new FarmPoller(link, (roster, askedNanos) -> {
            scheduler.update(roster);
            outages.review(roster, askedNanos);
        });
    }

    /** Watches over a job until it ends, and fails it if no pair is in prospect. */
    public void admit(Job job, Consumer<ClusterException> fail) {
        admit(job, Optional.empty(), fail);
    }

    /** The same for a job that may have a patience of its own. With one, it also waits for a circuit that no node has ever offered. */
    public void admit(Job job, Optional<Duration> ownPatience, Consumer<ClusterException> fail) {
        OutageWatch.Watched watched = new OutageWatch.Watched(
                job.key(),
                System.nanoTime(),
                ownPatience.orElse(patience),
                ownPatience.isPresent(),
                why -> fail.accept(new ClusterException(why)));
        outages.watch(job.number(), watched, job.outcome());
    }

    /**
     * Tries pair after pair. Winning PoSt does so on two nodes at once, since it cannot wait for a death to be noticed.
     *
     * @param assignment called again if memory was short while the partition waited
     * @param check names what is wrong with a proof, if anything
     * @throws ClusterException once the partition has used up its attempts
     */
    public Answer route(Job job, int partition, Supplier<byte[]> assignment, Function<byte[], Optional<String>> check) {
        return route(job, "", new Timeline(), partition, assignment, check);
    }

    /** The same, with the submitter's name for the nodes' logs, and a timeline that is told of each attempt. */
    public Answer route(
            Job job,
            String submitter,
            Timeline timeline,
            int partition,
            Supplier<byte[]> assignment,
            Function<byte[], Optional<String>> check) {
        return new PartitionRoute(link, scheduler, job, submitter, timeline, partition, new Payload(assignment), check)
                .follow();
    }

    /** The farm as it was half a second ago at most, if its nodes answer. */
    public Roster roster() {
        return poller.latest();
    }

    /**
     * Has each node that serves a circuit load or evict its SRS, and sums the bytes. The result fails with a {@link
     * ClusterException} if any node refuses, once all have answered.
     */
    public CompletableFuture<Long> moveSrs(Advert.Key key, Request request) {
        return SrsMove.send(link, poller, key, request);
    }

    @Override
    public void close() {
        poller.close();
    }
}
