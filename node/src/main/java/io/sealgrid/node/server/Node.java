package io.sealgrid.node.server;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.client.messages.DeviceState;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.DeviceInfo;
import io.sealgrid.kernels.MemoryUse;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.host.Sizes;
import io.sealgrid.proofs.internal.concurrent.Completions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.ignite.Ignite;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A member of the farm that proves partitions on its devices. */
public final class Node implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Node.class);

    /** Time for the last replies to leave, since Ignite drops what it has not sent when it stops. */
    private static final Duration LAST_REPLIES = Duration.ofMillis(300);

    private final Membership membership;
    private final DevicePool pool;
    private final NodeService service;
    private final List<Consumer<ProvedPartition>> listeners = new CopyOnWriteArrayList<>();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final String name;

    private Node(Membership membership, DevicePool pool, NodePlan plan) {
        this.membership = membership;
        this.pool = pool;
        name = membership.ignite().cluster().localNode().consistentId().toString();
        listeners.add(proved -> LOG.atLevel(plan.partitionLevel()).log(() -> PartitionLog.line(proved)));
        service = new NodeService(
                pool, membership, plan.blinding(), proved -> listeners.forEach(listener -> listener.accept(proved)));
    }

    /**
     * Returns once the node takes work. It joins the cluster while it loads its keys, and gets no work until it
     * has finished. An interrupt stops the loading. After a failure nothing is left open.
     */
    public static Node start(NodePlan plan) {
        return start(plan, new DevicePool(Optional.empty()));
    }

    /** The same for a node that a supervisor restarts. It remembers in the folder which cards keep ending it, and leaves them out. */
    public static Node start(NodePlan plan, Path faultFolder) {
        return start(plan, faultFolder, Optional.empty());
    }

    /** The same, with a folder of this node's own in which a pause or a loan outlives it. */
    public static Node start(NodePlan plan, Path faultFolder, Optional<Path> orderFolder) {
        return start(plan, new DevicePool(Optional.of(faultFolder), orderFolder, DevicePool.LEAST_START_TIME));
    }

    private static Node start(NodePlan plan, DevicePool pool) {
        CompletableFuture<Membership> joining =
                CompletableFuture.supplyAsync(plan.membership(), onThread("sealgrid-join"));
        try {
            openUnlessJoinFails(pool, plan, joining);
            if (Thread.currentThread().isInterrupted()) {
                throw new CancellationException("interrupted");
            }
            Node node = new Node(joining.join(), pool, plan);
            node.serve();
            return node;
        } catch (RuntimeException | Error failure) {
            boolean interrupted = Thread.interrupted();
            Throwable joinFailure = joining.thenAccept(Membership::close)
                    .handle((_, thrown) -> thrown)
                    .join();
            pool.close();
            if (joinFailure != null) {
                Throwables.throwIfUnchecked(Completions.unwrap(joinFailure));
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            throw failure;
        }
    }

    /** The name under which clients report this node. */
    public String name() {
        return name;
    }

    /** The name by which a client in this JVM attaches to the node. */
    public String instanceName() {
        return membership.ignite().name();
    }

    public List<DeviceSnapshot> devices() {
        return pool.snapshots();
    }

    /** The circuits that are loaded with a derived key. */
    public List<String> derivedKeys() {
        return pool.derivedKeys().stream().map(CircuitId::toString).toList();
    }

    /** Whether the node is in the farm, and some device takes work. */
    public boolean isReady() {
        return membership.isJoined() && devices().stream().anyMatch(device -> device.state() == DeviceState.SERVING);
    }

    /** The listener runs before the partition's reply is sent, so it must be quick and not throw. */
    public void onProved(Consumer<ProvedPartition> listener) {
        listeners.add(listener);
    }

    /** Calls the listener with the node's Ignite instance: now, and after each time that it has had to join again. */
    public void onJoin(Consumer<Ignite> listener) {
        membership.onJoin(listener);
    }

    /** Completes if a device has a fault that only a new process clears. Its work has been handed on by then. */
    public Future<DeviceException> broken() {
        return pool.broken();
    }

    /** Takes no more work, for good, and waits so long for the running partitions. */
    public void drain(Duration limit) {
        service.refuseWork();
        long start = System.nanoTime();
        while (System.nanoTime() - start < limit.toNanos()
                && devices().stream().anyMatch(device -> !device.running().isEmpty())) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
        }
        Uninterruptibles.sleepUninterruptibly(LAST_REPLIES);
    }

    /** Leaves the cluster first, so that clients send their unfinished partitions elsewhere at once. */
    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        boolean interrupted = Thread.interrupted();
        try {
            membership.close();
        } finally {
            pool.close();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void serve() {
        membership.onJoin(service::installOn);
        for (DeviceSnapshot device : devices()) {
            LOG.info("{}", describe(device));
        }
    }

    private static String describe(DeviceSnapshot device) {
        DeviceInfo info = device.info();
        String name = "device %s (%s, %s)".formatted(info.id(), info.name(), Sizes.format(info.memoryBytes()));
        MemoryUse memory = device.memory();
        return info.gpu()
                ? "%s uses %s; of the SRS, %s is resident and %s streams"
                        .formatted(
                                name,
                                Sizes.format(memory.deviceBytes()),
                                Sizes.format(memory.residentSrsBytes()),
                                Sizes.format(memory.streamedSrsBytes()))
                : name;
    }

    /** A port that is taken should not have to wait for 44 GiB to load before it is reported. */
    private static void openUnlessJoinFails(DevicePool pool, NodePlan plan, CompletableFuture<Membership> joining) {
        Thread loader = Thread.currentThread();
        CompletableFuture<Membership> watch = joining.whenComplete((_, failure) -> {
            if (failure != null) {
                loader.interrupt();
            }
        });
        try {
            pool.open(plan);
        } finally {
            // Waiting here lets the caller clear the interrupt, which cannot then arrive later.
            var _ = watch.handle((_, _) -> null).join();
        }
    }

    private static Executor onThread(String name) {
        return task -> Thread.ofPlatform().name(name).start(task);
    }
}
