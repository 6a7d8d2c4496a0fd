package io.sealgrid.client.cluster;

import static java.util.Comparator.comparingLong;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.sealgrid.client.messages.Call;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.ignite.cluster.ClusterNode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices that the farm has expelled this node. Ignite usually tells it, but after a cut of about the failure timeout
 * the node can be left for ever with a list of peers that refuse it. Dead peers, in contrast, soon leave that list.
 */
final class ExpulsionWatch {
    static final int UNANSWERED_LOOKS = 3;

    private static final Logger LOG = LoggerFactory.getLogger(ExpulsionWatch.class);

    private final Supplier<List<UUID>> peers;
    private final Function<UUID, CompletableFuture<Boolean>> answers;
    private final Runnable joinAgain;
    private List<UUID> lastPeers = List.of();
    private int unanswered;

    /** The peers are the other nodes in this node's view of the farm, the oldest first. */
    ExpulsionWatch(Supplier<List<UUID>> peers, Function<UUID, CompletableFuture<Boolean>> answers, Runnable joinAgain) {
        this.peers = peers;
        this.answers = answers;
        this.joinAgain = joinAgain;
    }

    static ExpulsionWatch of(Membership membership) {
        Call question = new Call(UUID.randomUUID(), 0, new Request.Describe());
        Reply silence = new Reply.Refused(Reply.Cause.LOST, "does not answer");
        return new ExpulsionWatch(
                () -> membership.ignite().cluster().forServers().forRemotes().nodes().stream()
                        .sorted(comparingLong(ClusterNode::order))
                        .map(ClusterNode::id)
                        .toList(),
                peer -> CallTask.send(membership.ignite(), peer, question)
                        .completeOnTimeout(silence, membership.failureTimeout().toMillis(), MILLISECONDS)
                        .thenApply(reply ->
                                !(reply instanceof Reply.Refused refused && refused.cause() == Reply.Cause.LOST)),
                () -> membership.rejoin(List.of()));
    }

    /** Call it from one thread, a failure timeout or more apart. */
    void look() {
        List<UUID> present = peers.get();
        if (!present.equals(lastPeers)) {
            lastPeers = present;
            unanswered = 0;
        }
        unanswered = isHeardBy(present) ? 0 : unanswered + 1;
        if (unanswered == UNANSWERED_LOOKS) {
            LOG.warn(
                    "most of this node's {} peers do not answer it, so the farm must have expelled it", present.size());
            unanswered = 0;
            joinAgain.run();
        }
    }

    /** One call as a rule. A node that has lost only its link to the oldest must stay. */
    private boolean isHeardBy(List<UUID> present) {
        if (present.isEmpty() || answers.apply(present.getFirst()).join()) {
            return true;
        }
        List<CompletableFuture<Boolean>> asked =
                present.stream().skip(1).map(answers).toList();
        return 2 * asked.stream().filter(CompletableFuture::join).count() >= present.size();
    }
}
