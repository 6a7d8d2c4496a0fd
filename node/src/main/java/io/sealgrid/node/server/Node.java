package io.sealgrid.node.server;

import com.google.common.base.Throwables;
import io.sealgrid.client.cluster.Directory;
import io.sealgrid.client.cluster.Member;
import io.sealgrid.kernels.DeviceInfo;
import io.sealgrid.kernels.MemoryUse;
import io.sealgrid.proofs.host.Sizes;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A member of the farm that proves partitions on its devices. */
public final class Node implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Node.class);

    /**
     * One device and its plan.
     *
     * @param depth the partitions that it works on at once
     */
    public record DeviceStatus(DeviceInfo info, int depth, MemoryUse memory) {}

    private final Member member;
    private final Engines engines;
    private final AtomicBoolean closed = new AtomicBoolean();

    private Node(Member member, Engines engines) {
        this.member = member;
        this.engines = engines;
    }

    /**
     * Returns once the node takes work. It joins the cluster while it loads its keys, and gets no work until it
     * advertises its devices at the end. An interrupt stops the loading. After a failure nothing is left open.
     */
    public static Node start(NodePlan plan) {
        CompletableFuture<Member> joining = CompletableFuture.supplyAsync(plan.membership(), onThread("sealgrid-join"));
        Engines engines = new Engines();
        try {
            openUnlessJoinFails(engines, plan, joining);
            if (Thread.currentThread().isInterrupted()) {
                throw new CancellationException("interrupted");
            }
            Node node = new Node(joining.join(), engines);
            node.serve(plan);
            return node;
        } catch (RuntimeException | Error failure) {
            boolean interrupted = Thread.interrupted();
            Throwable joinFailure = joining.thenAccept(Member::close)
                    .handle((_, thrown) -> thrown)
                    .join();
            engines.close();
            if (joinFailure instanceof CompletionException && joinFailure.getCause() != null) {
                Throwables.throwIfUnchecked(joinFailure.getCause());
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            throw failure;
        }
    }

    /** The name under which clients report this node. */
    public String name() {
        return member.ignite().cluster().localNode().consistentId().toString();
    }

    /** The name by which a client in this JVM attaches to the node. */
    public String instanceName() {
        return member.ignite().name();
    }

    public List<DeviceStatus> devices() {
        return engines.all().stream()
                .map(engine -> new DeviceStatus(
                        engine.info(), engine.prover().depth(), engine.prover().memory()))
                .toList();
    }

    /** Leaves the cluster first, so that clients send their unfinished partitions elsewhere at once. */
    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        boolean interrupted = Thread.interrupted();
        try {
            member.close();
        } finally {
            engines.close();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void serve(NodePlan plan) {
        DeviceService service = new DeviceService(engines, plan);
        service.installOn(member.ignite());
        new Directory(member.ignite()).publish(service.advert());
        for (DeviceStatus device : devices()) {
            LOG.info("{}", describe(device));
        }
    }

    private static String describe(DeviceStatus device) {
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
    private static void openUnlessJoinFails(Engines engines, NodePlan plan, CompletableFuture<Member> joining) {
        Thread loader = Thread.currentThread();
        CompletableFuture<Member> watch = joining.whenComplete((_, failure) -> {
            if (failure != null) {
                loader.interrupt();
            }
        });
        try {
            engines.open(plan);
        } finally {
            // Waiting here lets the caller clear the interrupt, which cannot then arrive later.
            var _ = watch.handle((_, _) -> null).join();
        }
    }

    private static Executor onThread(String name) {
        return task -> Thread.ofPlatform().name(name).start(task);
    }
}
