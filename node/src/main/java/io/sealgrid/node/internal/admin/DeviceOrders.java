package io.sealgrid.node.internal.admin;

import static java.util.stream.Collectors.joining;

import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.client.cluster.ClusterSettings;
import io.sealgrid.client.cluster.FarmLink;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.cluster.Roster;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.DeviceState;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** An operator's short visit to a farm, to change the state of a node's devices. */
final class DeviceOrders implements AutoCloseable {
    static final String NODE = "The node's name as it logs it, such as 127.0.0.1:47500.";
    static final String DEVICE = "A UUID, or the start of one. Default: all of the node's.";
    private static final Duration POLL = Duration.ofMillis(100);

    private final Context context;
    private final Membership membership;
    private final FarmLink link;

    DeviceOrders(Context context, ClusterSettings settings) {
        this.context = context;
        membership = Membership.client(settings);
        link = new FarmLink(membership);
    }

    Roster roster() {
        return link.poll(membership.failureTimeout());
    }

    /** A node's devices: the named ones, or else all. */
    static List<Pair> find(Roster roster, String node, List<String> devices) {
        List<Pair> ofNode = roster.pairs().stream()
                .filter(pair -> pair.nodeName().equals(node))
                .toList();
        if (ofNode.isEmpty()) {
            throw new InvalidInputException("no node %s is ready; the farm has %s"
                    .formatted(
                            Quoting.quote(node),
                            roster.pairs().stream()
                                    .map(Pair::nodeName)
                                    .distinct()
                                    .toList()));
        }
        return devices.isEmpty()
                ? ofNode
                : devices.stream()
                        .map(device -> device(ofNode, device))
                        .distinct()
                        .toList();
    }

    static List<String> ids(List<Pair> pairs) {
        return pairs.stream().map(pair -> pair.device().id()).toList();
    }

    /** The circuits that those devices served when they were found, and that no other device of the roster serves. */
    static List<String> leftUnserved(List<Pair> taken, Roster roster) {
        List<Pair.Id> ids = taken.stream().map(Pair::id).toList();
        return taken.stream()
                .filter(pair -> pair.device().state() == DeviceState.SERVING)
                .flatMap(pair -> pair.device().keys().stream())
                .filter(key -> roster.serving(key).stream().map(Pair::id).allMatch(ids::contains))
                .map(Advert.Key::circuit)
                .distinct()
                .toList();
    }

    /** Waits until the devices, all of one node, have followed the order, prints their states, and returns the farm's. */
    Roster give(Request.Action action, List<Pair> pairs) throws InterruptedException, IOException {
        Roster after = send(new Request.Control(action, ids(pairs)), pairs.getFirst());
        for (Pair pair : find(after, pairs.getFirst().nodeName(), ids(pairs))) {
            context.print(Quoting.printable(pair + " is " + pair.device().state()));
        }
        return after;
    }

    /** Waits until that device's node has done it, and returns the farm as it then is. */
    Roster send(Request request, Pair first) throws InterruptedException {
        CompletableFuture<Reply> reply = link.call(first.nodeId(), request);
        while (!reply.isDone()) {
            Thread.sleep(POLL);
            link.poll(POLL);
        }
        if (reply.join() instanceof Reply.Refused refused) {
            throw new ClusterException("node " + first.nodeName() + " " + refused.reason());
        }
        // The first answer may be to a question from before the reply.
        roster();
        return roster();
    }

    @Override
    public void close() {
        membership.close();
    }

    private static Pair device(List<Pair> ofNode, String start) {
        List<Pair> matches = ofNode.stream()
                .filter(pair -> pair.device().id().startsWith(start))
                .toList();
        if (matches.size() != 1) {
            throw new InvalidInputException("%s names %d of that node's devices, which are %s"
                    .formatted(
                            Quoting.quote(start),
                            matches.size(),
                            ofNode.stream().map(pair -> pair.device().id()).collect(joining(", "))));
        }
        return matches.getFirst();
    }
}
