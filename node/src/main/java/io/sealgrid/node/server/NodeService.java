package io.sealgrid.node.server;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.net.HostAndPort;
import io.sealgrid.client.cluster.CallService;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.Call;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import io.sealgrid.node.internal.device.DeviceSupervisor;
import io.sealgrid.node.internal.srs.ServedKey;
import io.sealgrid.proofs.groth16.Blinding;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Answers the calls that reach a node. */
final class NodeService implements CallService {
    private static final Reply NO_SUCH_WORK = Reply.unavailable("has no such device or circuit");

    private record OpenCall(UUID client, long id) {}

    private final DevicePool pool;
    private final Membership membership;
    private final Supplier<Blinding> blinding;
    private final Consumer<ProvedPartition> onProved;
    private final ProofClaims claims;
    private final Set<OpenCall> open = ConcurrentHashMap.newKeySet();
    private volatile boolean stopping;

    NodeService(
            DevicePool pool, Membership membership, Supplier<Blinding> blinding, Consumer<ProvedPartition> onProved) {
        this.pool = pool;
        this.membership = membership;
        this.blinding = blinding;
        this.onProved = onProved;
        claims = new ProofClaims(membership::ignite);
    }

    @Override
    public CompletableFuture<Reply> serve(Call call) {
        CompletableFuture<Reply> reply = switch (call.request()) {
            case Request.Describe _ -> completedFuture(advert(call.client()));
            case Request.Prove prove -> prove(call.client(), prove);
            case Request.Bid bid -> bid(call.client(), bid);
            case Request.Control _, Request.Lend _, Request.Load _, Request.Evict _
            when stopping -> completedFuture(Reply.unavailable("is stopping"));
            case Request.Load load ->
                pool.key(load.circuit()).map(pool.scheduler()::load).orElse(completedFuture(NO_SUCH_WORK));
            case Request.Evict evict ->
                pool.key(evict.circuit()).map(pool.scheduler()::evict).orElse(completedFuture(NO_SUCH_WORK));
            case Request.Control control ->
                order(control.devices(), named -> pool.orders().give(control.action(), named));
            case Request.Lend lend ->
                order(lend.devices(), named -> pool.orders().lend(lend.process(), named));
            case Request.Ask _ -> completedFuture(Reply.unavailable("takes questions only through the grid"));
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
        pool.orders().stop(pool.supervisors());
    }

    private Advert advert(UUID client) {
        return new Advert(
                pool.supervisors().stream()
                        .map(supervisor -> supervisor.gate().report().advert())
                        .toList(),
                open.stream()
                        .filter(call -> call.client().equals(client))
                        .map(OpenCall::id)
                        .toList());
    }

    private CompletableFuture<Reply> prove(UUID client, Request.Prove request) {
        Optional<DeviceSupervisor> supervisor = pool.supervisor(request.device());
        Optional<ServedKey> key = pool.key(request.circuit());
        if (supervisor.isEmpty() || key.isEmpty()) {
            return completedFuture(NO_SUCH_WORK);
        }
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        // Virtual threads are not preempted, and others may be decoding large partitions.
        Thread.Builder threads =
                ServedKey.isExpress(key.get().circuit()) ? Thread.ofPlatform().daemon() : Thread.ofVirtual();
        supervisor
                .get()
                .gate()
                .admit(client, key.get().circuit(), request, reply)
                .ifPresent(admission -> threads.start(
                        new PartitionRun(request, key.get(), supervisor.get(), admission, claims, blinding, onProved)));
        return reply;
    }

    private CompletableFuture<Reply> bid(UUID client, Request.Bid bid) {
        Duration seniority = Duration.ofMillis(bid.seniorityMillis());
        return pool.key(bid.circuit())
                .flatMap(key -> pool.supervisor(bid.device())
                        .map(supervisor -> supervisor.gate().bid(client, key.circuit(), seniority)))
                .orElse(completedFuture(NO_SUCH_WORK));
    }

    private CompletableFuture<Reply> order(
            List<String> devices, Function<List<DeviceSupervisor>, CompletableFuture<Reply>> give) {
        List<DeviceSupervisor> named =
                devices.stream().flatMap(id -> pool.supervisor(id).stream()).toList();
        return named.size() == devices.size() ? give.apply(named) : completedFuture(NO_SUCH_WORK);
    }
}
