package io.sealgrid.node.server;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.testproof.TestProofException;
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

/** Owns a node's devices, the keys that they share, and a keeper for each device. */
final class Engines implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Engines.class);
    private static final long WATCH_MILLIS = 100;
    private static final Duration GPU_TIMEOUT = Duration.ofMinutes(5);

    /** A full-size partition takes a few cores about an hour. */
    private static final Duration CPU_TIMEOUT = Duration.ofHours(6);

    private final List<Device> devices = new ArrayList<>();
    private final Map<String, Keeper> keepers = new LinkedHashMap<>();
    private final CompletableFuture<DeviceException> broken = new CompletableFuture<>();
    private final ScheduledExecutorService watchdog = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("sealgrid-watchdog").factory());
    private @Nullable Shelf shelf;
    private @Nullable Steward steward;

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
        shelf = new Shelf(plan, devices);
        shelf.fill();
        for (Device device : devices) {
            Station station = new Station(device.info(), shelf);
            Rig rig = new Rig(device, station, shelf, plan, options);
            Duration timeout = plan.deviceTimeout().orElse(device.info().gpu() ? GPU_TIMEOUT : CPU_TIMEOUT);
            keepers.put(device.info().id(), new Keeper(station, rig, timeout, broken::complete));
        }
        steward = new Steward(shelf, keepers());
        startProvers();
        var _ = watchdog.scheduleWithFixedDelay(this::watch, WATCH_MILLIS, WATCH_MILLIS, MILLISECONDS);
    }

    private void watch() {
        keepers.values().forEach(Keeper::watch);
        steward().review();
    }

    /** One bad card must not keep its neighbours from work. If all fail their test, the keys are the likelier cause. */
    private void startProvers() {
        List<Keeper> all = keepers();
        Map<Keeper, TestProofException> failed = new ConcurrentHashMap<>();
        new Workers(all.size()).forRanges(all.size(), 1, (i, _) -> {
            Keeper keeper = all.get((int) i);
            try {
                keeper.open();
            } catch (TestProofException failure) {
                failed.put(keeper, failure);
            }
        });
        if (failed.size() == all.size()) {
            throw new DeviceException(all.stream()
                    .map(keeper -> requireNonNull(failed.get(keeper)).getMessage())
                    .collect(joining("; ")));
        }
        failed.forEach((keeper, failure) -> keeper.failIdle(String.valueOf(failure.getMessage())));
    }

    /** In the order in which the devices were named. */
    List<Keeper> keepers() {
        return List.copyOf(keepers.values());
    }

    Optional<Keeper> keeper(String device) {
        return Optional.ofNullable(keepers.get(device));
    }

    Optional<ServedKey> key(String circuit) {
        return requireNonNull(shelf).served(circuit);
    }

    Steward steward() {
        return requireNonNull(steward);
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
        if (steward != null) {
            steward.close();
        }
        keepers.values().forEach(Keeper::close);
        for (Device device : devices) {
            try {
                device.close();
            } catch (RuntimeException failure) {
                LOG.warn(
                        "a device did not close cleanly: {}",
                        Throwables.getRootCause(failure).toString());
            }
        }
        if (shelf != null) {
            shelf.close();
        }
    }
}
