package io.sealgrid.node.monitoring;

import io.sealgrid.client.cluster.Membership;
import io.sealgrid.client.cluster.StatusService;
import io.sealgrid.client.messages.NodeStatus;
import io.sealgrid.kernels.MemoryUse;
import io.sealgrid.node.server.DeviceSnapshot;
import io.sealgrid.node.server.Node;
import io.sealgrid.node.server.ProvedPartition;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import org.apache.ignite.Ignite;
import org.apache.ignite.IgniteException;
import org.apache.ignite.internal.IgniteEx;
import org.apache.ignite.internal.processors.pool.PoolProcessor;
import org.jspecify.annotations.Nullable;

/** Follows a node from before it has loaded its keys, and tells its status at any time. Thread-safe. */
public final class Monitor implements StatusService {
    static final String READY = "ready";

    private final int witnessThreads;
    private final Map<String, RecentUse> uses = new ConcurrentHashMap<>();
    private final List<Consumer<ProvedPartition>> listeners = new CopyOnWriteArrayList<>();
    private final CardReports cards =
            new CardReports(() -> devices().stream().map(DeviceSnapshot::info).toList());
    private volatile @Nullable Ignite ignite;
    private volatile @Nullable Node node;
    private volatile List<NodeStatus.Pool> ignitePools = List.of();
    private volatile long readyNanos = System.nanoTime();

    public Monitor(int witnessThreads) {
        this.witnessThreads = witnessThreads;
    }

    /** Answers the farm's surveys from now on. Returns its argument. */
    public Membership follow(Membership membership) {
        membership.onJoin(joined -> {
            ignite = joined;
            ignitePools = pools(joined);
            installOn(joined);
            cards.installOn(joined);
        });
        return membership;
    }

    /** Takes a node that has finished loading. */
    public void follow(Node started) {
        readyNanos = System.nanoTime();
        started.onProved(proved -> {
            long now = System.nanoTime();
            use(proved.device())
                    .proved(
                            now - proved.elapsed().toNanos(),
                            now,
                            proved.proof().spans());
            cards.proved(proved);
            listeners.forEach(listener -> listener.accept(proved));
        });
        node = started;
    }

    @Override
    public NodeStatus status() {
        List<NodeStatus.Pool> pools = new ArrayList<>(List.of(new NodeStatus.Pool("witness", witnessThreads)));
        pools.addAll(ignitePools);
        return new NodeStatus(
                state(),
                Duration.ofMillis(ManagementFactory.getRuntimeMXBean().getUptime()),
                ProcessUse.rssBytes(),
                pools,
                devices().stream().map(this::describe).toList(),
                Optional.ofNullable(node).map(Node::derivedKeys).orElse(List.of()));
    }

    String state() {
        Node current = node;
        if (current == null) {
            return "loading";
        }
        if (farmNodes() == 0) {
            return "joining";
        }
        return current.isReady() ? READY : "not serving";
    }

    /** The nodes that this one sees, itself included; 0 while it is no member. */
    int farmNodes() {
        Ignite current = ignite;
        try {
            return current == null ? 0 : current.cluster().forServers().nodes().size();
        } catch (IgniteException | IllegalStateException stopped) {
            return 0;
        }
    }

    void onProved(Consumer<ProvedPartition> listener) {
        listeners.add(listener);
    }

    private List<DeviceSnapshot> devices() {
        Node current = node;
        return current == null ? List.of() : current.devices();
    }

    private RecentUse use(String device) {
        return uses.computeIfAbsent(device, _ -> new RecentUse(readyNanos));
    }

    private NodeStatus.Device describe(DeviceSnapshot device) {
        long now = System.nanoTime();
        List<NodeStatus.Running> running = device.running().stream()
                .limit(device.depth())
                .map(one ->
                        new NodeStatus.Running(one.job(), one.partition(), Duration.ofNanos(now - one.startNanos())))
                .toList();
        DeviceSnapshot.Counts counts = device.counts();
        MemoryUse memory = device.memory();
        return new NodeStatus.Device(
                device.info().id(),
                device.info().name(),
                device.state().toString(),
                device.reason(),
                device.circuits(),
                device.resident(),
                new NodeStatus.Work(
                        device.depth(), running, device.running().size() - running.size(), device.waitingClients()),
                new NodeStatus.Counts(counts.proved(), counts.failed(), counts.badInput(), counts.reused()),
                use(device.info().id())
                        .at(
                                now,
                                device.running().stream()
                                        .mapToLong(DeviceSnapshot.Running::startNanos)
                                        .min()),
                new NodeStatus.Memory(
                        device.info().memoryBytes(),
                        memory.deviceBytes(),
                        memory.residentSrsBytes(),
                        memory.streamedSrsBytes()));
    }

    /** From the pools themselves, not from the settings that should have sized them. */
    private static List<NodeStatus.Pool> pools(Ignite ignite) {
        PoolProcessor pools = ((IgniteEx) ignite).context().pools();
        return List.of(
                new NodeStatus.Pool("public", limit(pools.getExecutorService())),
                new NodeStatus.Pool("system", limit(pools.getSystemExecutorService())),
                new NodeStatus.Pool("striped", pools.getStripedExecutorService().stripesCount()));
    }

    private static int limit(ExecutorService pool) {
        return ((ThreadPoolExecutor) pool).getMaximumPoolSize();
    }
}
