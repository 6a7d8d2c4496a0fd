package io.sealgrid.node.internal.console;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.sealgrid.client.cluster.CallTask;
import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.Call;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Pauses, resumes and drains some devices of one node. */
public final class DeviceActions {
    /** A refusal comes at once. Success comes only when the running work has ended, and shows in the devices' states. */
    private static final Duration REFUSAL_WITHIN = Duration.ofMillis(700);

    private final FarmWatch watch;
    private final Look look;
    private final List<Pair> pairs;

    /** No device stands for all of the node's. */
    public DeviceActions(FarmWatch watch, String node, String device) {
        this.watch = watch;
        look = watch.look();
        pairs = look.roster().pairs().stream()
                .filter(pair -> pair.nodeName().equals(node))
                .filter(pair -> device.isEmpty() || pair.device().id().equals(device))
                .toList();
        if (pairs.isEmpty()) {
            throw new InvalidInputException("no node %s is ready%s"
                    .formatted(Quoting.quote(node), device.isEmpty() ? "" : " with a device " + Quoting.quote(device)));
        }
    }

    /** The circuits that no device would serve without these. */
    public List<String> lastFor() {
        return pairs.stream()
                .flatMap(pair -> pair.device().keys().stream())
                .map(Advert.Key::circuit)
                .distinct()
                .filter(circuit -> {
                    List<Pair> serving = CircuitView.serving(look, circuit);
                    return !serving.isEmpty() && pairs.containsAll(serving);
                })
                .toList();
    }

    public void give(Request.Action action) {
        Pair first = pairs.getFirst();
        Request order = new Request.Control(
                action, pairs.stream().map(pair -> pair.device().id()).toList());
        CompletableFuture<Reply> sent =
                CallTask.send(watch.membership().ignite(), first.nodeId(), new Call(UUID.randomUUID(), 0, order));
        var _ = sent.thenRun(watch::lookSoon);
        Reply reply = sent.copy()
                .completeOnTimeout(new Reply.Done(), REFUSAL_WITHIN.toMillis(), MILLISECONDS)
                .join();
        watch.lookSoon();
        if (reply instanceof Reply.Refused refused) {
            throw new ClusterException("node " + first.nodeName() + " " + refused.reason());
        }
    }
}
