package io.sealgrid.node.server;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.internal.device.CircuitScheduler;
import io.sealgrid.node.internal.device.DeviceGate;
import io.sealgrid.node.internal.device.DeviceSupervisor;
import io.sealgrid.node.internal.device.ProverLauncher;
import io.sealgrid.node.internal.srs.KeyLoader;
import io.sealgrid.node.internal.srs.ServedKey;
import io.sealgrid.node.internal.srs.SrsStore;
import io.sealgrid.node.testproof.TestProofException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.host.HostMemory;
import io.sealgrid.proofs.host.Workers;
import io.sealgrid.proofs.r1cs.Circuit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Owns a node's devices, the keys that they share, and a supervisor for each device. */
final class DevicePool implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DevicePool.class);
    private static final long WATCH_MILLIS = 100;
    private static final Duration GPU_TIMEOUT = Duration.ofMinutes(5);

    /** A full-size partition takes a few cores about an hour. */
    private static final Duration CPU_TIMEOUT = Duration.ofHours(6);

    private final List<Device> devices = new ArrayList<>();
    private final Map<String, DeviceSupervisor> supervisors = new LinkedHashMap<>();
    private final CompletableFuture<DeviceException> broken = new CompletableFuture<>();
    private final ScheduledExecutorService watchdog = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("sealgrid-watchdog").factory());
    private @Nullable SrsStore store;
    private @Nullable CircuitScheduler scheduler;

    /** After a failure, {@link #close} frees whatever had been opened. */
    void open(NodePlan plan) {
        devices.addAll(plan.devices().get());
        ProverOptions options = plan.options().sharedBy(devices.size());
        List<List<Circuit>> sets = SrsBudget.residentSets(plan.circuits());
        new Workers(devices.size())
                .forRanges(
                        devices.size(),
                        1,
                        (i, _) -> sets.forEach(set -> devices.get((int) i).requireRoom(set, options)));
        store = new SrsStore(loader(plan, devices), devices);
        fill(store, plan, devices);
        for (Device device : devices) {
            DeviceGate gate = new DeviceGate(device.info(), store, System::nanoTime);
            ProverLauncher launcher =
                    new ProverLauncher(device, gate, store, options, plan.testProof(), plan.blinding());
            Duration timeout = plan.deviceTimeout().orElse(device.info().gpu() ? GPU_TIMEOUT : CPU_TIMEOUT);
            supervisors.put(device.info().id(), new DeviceSupervisor(gate, launcher, timeout, broken::complete));
        }
        scheduler = new CircuitScheduler(store, supervisors());
        startProvers();
        var _ = watchdog.scheduleWithFixedDelay(this::watch, WATCH_MILLIS, WATCH_MILLIS, MILLISECONDS);
    }

    static KeyLoader loader(NodePlan plan, List<Device> devices) {
        return new KeyLoader() {
            @Override
            public ProvingKey load(CircuitId circuit) {
                return plan.keys().load(circuit, List.copyOf(devices));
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

    /** One bad card must not keep its neighbours from work. If all fail their test, the keys are the likelier cause. */
    private void startProvers() {
        List<DeviceSupervisor> all = supervisors();
        Map<DeviceSupervisor, TestProofException> failed = new ConcurrentHashMap<>();
        new Workers(all.size()).forRanges(all.size(), 1, (i, _) -> {
            DeviceSupervisor supervisor = all.get((int) i);
            try {
                supervisor.open();
            } catch (TestProofException failure) {
                failed.put(supervisor, failure);
            }
        });
        if (failed.size() == all.size()) {
            throw new DeviceException(all.stream()
                    .map(supervisor -> requireNonNull(failed.get(supervisor)).getMessage())
                    .collect(joining("; ")));
        }
        failed.forEach((supervisor, failure) -> supervisor.failIdle(String.valueOf(failure.getMessage())));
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
