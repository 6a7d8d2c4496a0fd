package io.sealgrid.client.routing;

import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.client.cluster.FarmLink;
import io.sealgrid.client.cluster.Roster;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import io.sealgrid.proofs.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** An operator's order to load or evict an SRS, on each node that serves it. */
final class SrsMove {
    private SrsMove() {}

    static CompletableFuture<Long> send(FarmLink link, FarmPoller poller, Advert.Key key, Request request) {
        Roster roster = poller.latest();
        Map<String, CompletableFuture<Reply>> replies = new TreeMap<>();
        roster.holding(key)
                .forEach(pair -> replies.computeIfAbsent(pair.nodeName(), _ -> link.call(pair.nodeId(), request)));
        if (replies.isEmpty()) {
            return CompletableFuture.failedFuture(new ClusterException(roster.whyNoneServes(key)));
        }

        return poller.refreshAfter(CompletableFuture.allOf(replies.values().toArray(CompletableFuture<?>[]::new)))
                .thenApplyAsync(_ -> movedBytes(replies), Thread::startVirtualThread);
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
}
