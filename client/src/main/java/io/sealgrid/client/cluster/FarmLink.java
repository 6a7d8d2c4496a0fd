package io.sealgrid.client.cluster;

import static java.util.Comparator.comparingLong;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.Call;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ignite.cluster.ClusterNode;

/**
 * A client's calls to nodes, and what the nodes say of themselves. Ignite notices a node that leaves the cluster, but not
 * one that only this client cannot reach, or a reply that was lost. So each advert lists the calls that its node still
 * holds, and a call that none has vouched for lately is given up. Thread-safe.
 */
public final class FarmLink {
    private record OpenCall(CompletableFuture<Reply> reply, AtomicLong vouchedNanos) {}

    private record Heard(Reply reply, long askedNanos) {}

    private final UUID client = UUID.randomUUID();
    private final Membership membership;
    private final AtomicLong lastId = new AtomicLong();
    private final Map<Long, OpenCall> open = new ConcurrentHashMap<>();
    private final Map<UUID, CompletableFuture<?>> asking = new ConcurrentHashMap<>();
    private final Map<UUID, Heard> heard = new ConcurrentHashMap<>();

    public FarmLink(Membership membership) {
        this.membership = membership;
    }

    /** The reply, which comes as long as {@link #poll} is called now and then. Cancelling it cancels the job. */
    public CompletableFuture<Reply> call(UUID node, Request request) {
        long id = lastId.incrementAndGet();
        CompletableFuture<Reply> reply = CallTask.send(membership.ignite(), node, new Call(client, id, request));
        open.put(id, new OpenCall(reply, new AtomicLong(System.nanoTime())));
        var _ = reply.whenComplete((_, _) -> open.remove(id));
        return reply;
    }

    /** Asks every node for its advert, and waits so long for the answers. Later ones count for the next roster. */
    public Roster poll(Duration wait) {
        giveUpSilentCalls();
        List<ClusterNode> nodes = nodes();
        CompletableFuture.allOf(nodes.stream().map(this::ask).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, wait.toMillis(), MILLISECONDS)
                .join();
        List<UUID> ids = nodes.stream().map(ClusterNode::id).toList();
        heard.keySet().retainAll(ids);
        asking.keySet().retainAll(ids);
        return roster(nodes);
    }

    /** The join order of the content's home node, or 0 while that is unknown. */
    public long homeOf(String contentKey) {
        try {
            return ProofCache.homeOf(membership.ignite(), contentKey);
        } catch (RuntimeException betweenInstances) {
            return 0;
        }
    }

    private CompletableFuture<?> ask(ClusterNode node) {
        return asking.compute(node.id(), (id, earlier) -> {
            if (earlier != null && !earlier.isDone()) {
                return earlier;
            }
            long askedNanos = System.nanoTime();
            return call(id, new Request.Describe()).thenAccept(reply -> {
                heard.put(id, new Heard(reply, askedNanos));
                if (reply instanceof Advert advert) {
                    advert.openCalls().forEach(this::vouch);
                }
            });
        });
    }

    private void vouch(long id) {
        OpenCall call = open.get(id);
        if (call != null) {
            call.vouchedNanos().set(System.nanoTime());
        }
    }

    private void giveUpSilentCalls() {
        long limit = System.nanoTime()
                - membership.failureTimeout().multipliedBy(3).dividedBy(2).toNanos();
        open.values().stream()
                .filter(call -> call.vouchedNanos().get() - limit < 0)
                .forEach(call -> call.reply().complete(new Reply.Refused(Reply.Cause.LOST, "does not answer")));
    }

    private List<ClusterNode> nodes() {
        try {
            return membership.ignite().cluster().forServers().nodes().stream()
                    .sorted(comparingLong(ClusterNode::order))
                    .toList();
        } catch (RuntimeException betweenInstances) {
            return List.of();
        }
    }

    private Roster roster(List<ClusterNode> nodes) {
        List<Pair> pairs = new ArrayList<>();
        List<String> absences = new ArrayList<>();
        for (ClusterNode node : nodes) {
            String name = node.consistentId().toString();
            Heard last = heard.get(node.id());
            if (last != null && last.reply() instanceof Advert advert) {
                advert.devices()
                        .forEach(device ->
                                pairs.add(new Pair(node.id(), node.order(), name, device, last.askedNanos())));
            } else {
                absences.add("node %s %s"
                        .formatted(
                                name,
                                last != null && last.reply() instanceof Reply.Refused refused
                                        ? refused.reason()
                                        : "has not answered yet"));
            }
        }
        return new Roster(List.copyOf(pairs), List.copyOf(absences));
    }
}
