package io.sealgrid.node.server;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.net.HostAndPort;
import io.sealgrid.client.cluster.CallService;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.Call;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import io.sealgrid.proofs.groth16.Blinding;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Answers the calls that reach a node. */
final class NodeService implements CallService {
    private static final Reply NO_SUCH_WORK = Reply.unavailable("has no such device or circuit");

    private record OpenCall(UUID client, long id) {}

    private final Engines engines;
    private final Membership membership;
    private final Supplier<Blinding> blinding;
    private final Consumer<ProvedPartition> onProved;
    private final Ledger ledger;
    private final Set<OpenCall> open = ConcurrentHashMap.newKeySet();
    private volatile boolean stopping;

    NodeService(
            Engines engines, Membership membership, Supplier<Blinding> blinding, Consumer<ProvedPartition> onProved) {
        this.engines = engines;
        this.membership = membership;
        this.blinding = blinding;
        this.onProved = onProved;
        ledger = new Ledger(membership::ignite);
    }

    @Override
    public CompletableFuture<Reply> serve(Call call) {
        CompletableFuture<Reply> reply = switch (call.request()) {
            case Request.Describe _ -> completedFuture(advert(call.client()));
            case Request.Prove prove -> prove(call.client(), prove);
            case Request.Bid bid ->
                engines.key(bid.circuit())
                        .flatMap(_ -> engines.keeper(bid.device()))
                        .map(keeper -> keeper.station()
                                .bid(call.client(), bid.circuit(), Duration.ofMillis(bid.seniorityMillis())))
                        .orElse(completedFuture(NO_SUCH_WORK));
            case Request.Control _, Request.Load _, Request.Evict _
            when stopping -> completedFuture(Reply.unavailable("is stopping"));
            case Request.Load load ->
                engines.key(load.circuit()).map(engines.steward()::load).orElse(completedFuture(NO_SUCH_WORK));
            case Request.Evict evict ->
                engines.key(evict.circuit()).map(engines.steward()::evict).orElse(completedFuture(NO_SUCH_WORK));
            case Request.Control control -> control(control);
            case Request.Rejoin rejoin -> {
                membership.rejoin(
                        rejoin.addresses().stream().map(HostAndPort::fromString).toList());
                yield completedFuture(new Reply.Done());
            }
        };
        OpenCall id = new OpenCall(call.client(), call.id());
        open.add(id);
        var _ = reply.whenComplete((_, _) -> open.remove(id));
        return reply;
    }

    /** For good: no order opens the devices again. */
    void refuseWork() {
        stopping = true;
        engines.keepers().forEach(keeper -> keeper.station().order(Request.Action.DRAIN));
    }

    private Advert advert(UUID client) {
        return new Advert(
                engines.keepers().stream()
                        .map(keeper -> keeper.station().advert())
                        .toList(),
                open.stream()
                        .filter(call -> call.client().equals(client))
                        .map(OpenCall::id)
                        .toList());
    }

    private CompletableFuture<Reply> prove(UUID client, Request.Prove request) {
        Optional<Keeper> keeper = engines.keeper(request.device());
        Optional<ServedKey> key = engines.key(request.circuit());
        if (keeper.isEmpty() || key.isEmpty()) {
            return completedFuture(NO_SUCH_WORK);
        }
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        // Virtual threads are not preempted, and others may be decoding large partitions.
        Thread.Builder threads =
                Station.isExpress(request.circuit()) ? Thread.ofPlatform().daemon() : Thread.ofVirtual();
        keeper.get()
                .station()
                .admit(client, request, reply)
                .ifPresent(admission -> threads.start(
                        new PartitionRun(request, key.get(), keeper.get(), admission, ledger, blinding, onProved)));
        return reply;
    }

    private CompletableFuture<Reply> control(Request.Control control) {
        List<Keeper> named = control.devices().stream()
                .flatMap(id -> engines.keeper(id).stream())
                .toList();
        return named.size() == control.devices().size() ? obey(named, control.action()) : completedFuture(NO_SUCH_WORK);
    }

    /** The first refusal, or else done. */
    private static CompletableFuture<Reply> obey(List<Keeper> keepers, Request.Action action) {
        CompletableFuture<Reply> all = completedFuture(new Reply.Done());
        for (Keeper keeper : keepers) {
            all = all.thenCombine(keeper.obey(action), (first, next) -> first instanceof Reply.Done ? next : first);
        }
        return all;
    }
}
