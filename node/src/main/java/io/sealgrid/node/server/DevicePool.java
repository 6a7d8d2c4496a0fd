package io.sealgrid.node.server;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.internal.device.CircuitScheduler;
import io.sealgrid.node.internal.device.DerivedKeyTrials;
import io.sealgrid.node.internal.device.DeviceGate;
import io.sealgrid.node.internal.device.DeviceSupervisor;
import io.sealgrid.node.internal.device.FaultHistory;
import io.sealgrid.node.internal.device.ProverLauncher;
import io.sealgrid.node.internal.device.StandingOrders;
import io.sealgrid.node.internal.srs.KeyLoader;
import io.sealgrid.node.internal.srs.ServedKey;
import io.sealgrid.node.internal.srs.SrsStore;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.host.HostMemory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Owns a node's devices, the keys that they share, and a supervisor for each device. */
final class DevicePool implements AutoCloseable, DeviceSupervisor.FatalFaults {
    private static final Logger LOG = LoggerFactory.getLogger(DevicePool.class);
    private static final long WATCH_MILLIS = 100;
    private static final Duration GPU_TIMEOUT = Duration.ofMinutes(5);

    /** A full-size partition takes a few cores about an hour. */
    private static final Duration CPU_TIMEOUT = Duration.ofHours(6);

    /** Testing a device and uploading its SRS may take longer than any partition. */
    static final Duration LEAST_START_TIME = Duration.ofMinutes(5);

    private final FaultHistory history;
    private final StandingOrders orders;
    private final Duration leastStartTime;
    private final List<Device> devices = new ArrayList<>();
    private final Map<String, DeviceSupervisor> supervisors = new LinkedHashMap<>();
    private final CompletableFuture<DeviceException> broken = new CompletableFuture<>();
    private final ScheduledExecutorService watchdog = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("sealgrid-watchdog").factory());
    private @Nullable SrsStore store;
    private @Nullable CircuitScheduler scheduler;
    private volatile boolean serving;

    DevicePool(Optional<Path> faultFolder) {
        this(faultFolder, LEAST_START_TIME);
    }

    DevicePool(Optional<Path> faultFolder, Duration leastStartTime) {
        this(faultFolder, Optional.empty(), leastStartTime);
    }

    DevicePool(Optional<Path> faultFolder, Optional<Path> orderFolder, Duration leastStartTime) {
        orders = new StandingOrders(orderFolder);
        history = new FaultHistory(faultFolder, InstantSource.system());
        this.leastStartTime = leastStartTime;
    }

    /** After a failure, {@link #close} frees whatever had been opened. */
    void open(NodePlan plan) {
        devices.addAll(plan.devices().get());
        DeviceStart start = new DeviceStart(devices, history, orders::holds);
        ProverOptions options = plan.options().sharedBy(devices.size());
        start.checkRoom(SrsBudget.residentSets(plan.circuits()), options);
        store = new SrsStore(loader(plan, start.sound()), start.sound());
        fill(store, plan, devices);
        DerivedKeyTrials trials =
                new DerivedKeyTrials((circuit, derived) -> scheduler().reload(circuit, derived));
        for (Device device : devices) {
            DeviceGate gate = new DeviceGate(device.info(), store, System::nanoTime);
            ProverLauncher launcher =
                    new ProverLauncher(device, gate, store, trials, options, plan.testProof(), plan.blinding());
            supervisors.put(device.info().id(), new DeviceSupervisor(gate, launcher, timeouts(plan, device), this));
        }
        scheduler = new CircuitScheduler(store, supervisors());
        orders.restore(supervisors());
        start.startProvers(supervisors, broken);
        serving = true;
        orders.watch();
        var _ = watchdog.scheduleWithFixedDelay(this::watch, WATCH_MILLIS, WATCH_MILLIS, MILLISECONDS);
    }

    static KeyLoader loader(NodePlan plan, List<Device> devices) {
        return new KeyLoader() {
            @Override
            public ProvingKey load(CircuitId circuit, boolean mayBeDerived) {
                return mayBeDerived
                        ? plan.keys().load(circuit, List.copyOf(devices))
                        : plan.keys().loadUnderived(circuit, List.copyOf(devices));
            }

            @Override
            public Optional<VerifyingKey> verifyingKey(CircuitId circuit) {
                return plan.keys().verifyingKey(circuit);
            }
        };
    }

    static void fill(SrsStore store, NodePlan plan, List<Device> devices) {
        store.fill(
                plan.circuits(),
                plan.budget()::keeps,
                kept -> new SrsBudget(plan.budget().bytes(), kept)
                        .bytesFor(
                                plan.circuits(), devices, HostMemory.ofProcess().available()));
    }

    private void watch() {
        supervisors.values().forEach(DeviceSupervisor::watch);
        scheduler().review();
    }

    private DeviceSupervisor.Timeouts timeouts(NodePlan plan, Device device) {
        Duration work = plan.deviceTimeout().orElse(device.info().gpu() ? GPU_TIMEOUT : CPU_TIMEOUT);
        return new DeviceSupervisor.Timeouts(work, Comparators.max(work, leastStartTime));
    }

    /** A restart would cost the other devices their keys, so it waits until none is left. */
    @Override
    public void lost(String device, String reason) {
        history.record(device, reason);
        if (serving && supervisors().stream().allMatch(DeviceSupervisor::isLeftOut)) {
            restart(device, reason);
        }
    }

    @Override
    public void restart(String device, String reason) {
        history.record(device, reason);
        broken.complete(new DeviceException("device %s needs a new process: %s".formatted(device, reason)));
    }

    /** In the order in which the devices were named. */
    List<DeviceSupervisor> supervisors() {
        return List.copyOf(supervisors.values());
    }

    List<DeviceSnapshot> snapshots() {
        return supervisors().stream()
                .map(supervisor -> Snapshots.of(supervisor.gate().report(), requireNonNull(store)))
                .toList();
    }

    Optional<DeviceSupervisor> supervisor(String device) {
        return Optional.ofNullable(supervisors.get(device));
    }

    Optional<ServedKey> key(String circuit) {
        return requireNonNull(store).served(circuit);
    }

    List<CircuitId> derivedKeys() {
        return requireNonNull(store).derived();
    }

    StandingOrders orders() {
        return orders;
    }

    CircuitScheduler scheduler() {
        return requireNonNull(scheduler);
    }

    /** Completes with the fault that only a new process clears, if there ever is one. */
    CompletableFuture<DeviceException> broken() {
        return broken;
    }

    /**
     * Provers read the keys' memory and devices may have it pinned, so the keys go last. A broken device may never let
     * go, so then all is left to the end of the process.
     */
    @Override
    public void close() {
        watchdog.shutdownNow();
        orders.close();
        if (!broken.isDone()) {
            CompletableFuture.anyOf(
                            broken,
                            CompletableFuture.runAsync(
                                    this::free, Thread.ofPlatform().daemon()::start))
                    .join();
        }
    }

    private void free() {
        if (scheduler != null) {
            scheduler.close();
        }
        supervisors.values().forEach(DeviceSupervisor::close);
        for (Device device : devices) {
            try {
                device.close();
            } catch (RuntimeException failure) {
                LOG.warn(
                        "a device did not close cleanly: {}",
                        Throwables.getRootCause(failure).toString());
            }
        }
        if (store != null) {
            store.close();
        }
    }
}
