package io.sealgrid.node.server;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.Prover;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.testproof.TestProof;
import io.sealgrid.node.testproof.TestProofException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.ProvingKey;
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
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Owns a node's devices, the one copy of each key that they share, and a keeper for each device. */
final class Engines implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Engines.class);
    private static final long WATCH_MILLIS = 100;
    private static final Duration GPU_TIMEOUT = Duration.ofMinutes(5);

    /** A full-size partition takes a few cores about an hour. */
    private static final Duration CPU_TIMEOUT = Duration.ofHours(6);

    private final List<Device> devices = new ArrayList<>();
    private final Map<String, ServedKey> keys = new LinkedHashMap<>();
    private final Map<String, Keeper> keepers = new LinkedHashMap<>();
    private final CompletableFuture<DeviceException> broken = new CompletableFuture<>();
    private final ScheduledExecutorService watchdog = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("sealgrid-watchdog").factory());

    /** After a failure, {@link #close} frees whatever had been opened. */
    void open(NodePlan plan) {
        devices.addAll(plan.devices().get());
        ProverOptions options = plan.options().sharedBy(devices.size());
        List<Circuit> circuits =
                plan.circuits().stream().map(CircuitId::compile).toList();
        new Workers(devices.size())
                .forRanges(devices.size(), 1, (i, _) -> devices.get((int) i).requireRoom(circuits, options));
        for (CircuitId circuit : plan.circuits()) {
            keys.put(
                    circuit.toString(),
                    ServedKey.of(circuit.toString(), plan.keys().load(circuit, List.copyOf(devices))));
        }
        List<ProvingKey> provingKeys =
                keys.values().stream().map(ServedKey::key).toList();
        List<Advert.Key> advertised =
                keys.values().stream().map(ServedKey::advertised).toList();
        TestProof test = new TestProof(plan.testProof() ? provingKeys : List.of(), plan.blinding());
        for (Device device : devices) {
            Station station = new Station(device.info(), advertised);
            Supplier<Prover> starter = () -> test.passed(device.info().id(), device.start(provingKeys, options));
            Duration timeout = plan.deviceTimeout().orElse(device.info().gpu() ? GPU_TIMEOUT : CPU_TIMEOUT);
            keepers.put(device.info().id(), new Keeper(device, station, starter, timeout, broken::complete));
        }
        startProvers();
        var _ = watchdog.scheduleWithFixedDelay(
                () -> keepers.values().forEach(Keeper::watch), WATCH_MILLIS, WATCH_MILLIS, MILLISECONDS);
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
        failed.forEach((keeper, failure) -> keeper.failToOpen(String.valueOf(failure.getMessage())));
    }

    /** In the order in which the devices were named. */
    List<Keeper> keepers() {
        return List.copyOf(keepers.values());
    }

    Optional<Keeper> keeper(String device) {
        return Optional.ofNullable(keepers.get(device));
    }

    Optional<ServedKey> key(String circuit) {
        return Optional.ofNullable(keys.get(circuit));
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
        keys.values().forEach(served -> served.key().close());
    }
}
