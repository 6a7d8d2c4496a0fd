package io.sealgrid.node.server;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.internal.device.DeviceSupervisor;
import io.sealgrid.node.internal.device.FaultHistory;
import io.sealgrid.node.testproof.TestProofException;
import io.sealgrid.proofs.host.Workers;
import io.sealgrid.proofs.internal.concurrent.Completions;
import io.sealgrid.proofs.r1cs.Circuit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Takes a node's devices through their start. One bad card must not keep its neighbours from work, so it is only noted, to be
 * quarantined. If none is left, the start fails, since the settings or the keys are then the likelier cause.
 */
final class DeviceStart {
    private final List<Device> devices;
    private final Map<String, String> leftOut = new HashMap<>();
    private final Map<String, RuntimeException> failures = new ConcurrentHashMap<>();

    /** Paused or lent, and so not touched: another process may have their memory. */
    private final Set<String> held = new HashSet<>();

    DeviceStart(List<Device> devices, FaultHistory history, Predicate<String> isHeld) {
        this.devices = devices;
        Set<String> ids = new HashSet<>();
        for (Device device : devices) {
            String id = device.info().id();
            if (!ids.add(id)) {
                throw new DeviceException("two devices have the id " + id);
            }
            if (isHeld.test(id)) {
                held.add(id);
            }
            history.whyLeftOut(id).ifPresent(why -> leftOut.put(id, why));
        }
        if (leftOut.size() == devices.size()) {
            leftOut.clear();
        }
    }

    /** Those that are fit so far. */
    List<Device> sound() {
        return devices.stream().filter(device -> isSound(device.info().id())).toList();
    }

    /** Comes before any SRS is loaded, which takes minutes. */
    void checkRoom(List<List<Circuit>> residentSets, ProverOptions options) {
        List<Device> sound = sound();
        new Workers(sound.size()).forRanges(sound.size(), 1, (i, _) -> {
            Device device = sound.get((int) i);
            if (held.contains(device.info().id())) {
                return;
            }
            try {
                residentSets.forEach(set -> device.requireRoom(set, options));
            } catch (DeviceException failure) {
                failures.put(device.info().id(), failure);
            }
        });
        requireAny();
    }

    /** Starts all at once, and quarantines the rest. A device that hangs ends the wait by completing {@code broken}. */
    void startProvers(Map<String, DeviceSupervisor> supervisors, CompletableFuture<DeviceException> broken) {
        CompletableFuture<?>[] starts = supervisors.entrySet().stream()
                .filter(entry -> isSound(entry.getKey()) && !held.contains(entry.getKey()))
                .map(entry -> entry.getValue().open().exceptionally(thrown -> note(entry.getKey(), thrown)))
                .toArray(CompletableFuture<?>[]::new);
        CompletableFuture<Void> all = CompletableFuture.allOf(starts);
        try {
            CompletableFuture.anyOf(all, broken).get();
        } catch (InterruptedException signal) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        } catch (ExecutionException failure) {
            Throwables.throwIfUnchecked(Completions.unwrap(failure));
            throw new IllegalStateException(failure);
        }
        if (broken.isDone()) {
            throw broken.join();
        }
        requireAny();
        supervisors.forEach((id, supervisor) -> {
            Optional.ofNullable(leftOut.get(id)).ifPresent(supervisor::leaveOut);
            Optional.ofNullable(failures.get(id)).ifPresent(failure -> supervisor.failIdle(reason(failure)));
        });
    }

    private @Nullable Void note(String device, Throwable thrown) {
        Throwable failure = Completions.unwrap(thrown);
        if (!(failure instanceof RuntimeException fault) || failure instanceof CancellationException) {
            throw new CompletionException(failure);
        }
        failures.put(device, fault);
        return null;
    }

    private boolean isSound(String id) {
        return !leftOut.containsKey(id) && !failures.containsKey(id);
    }

    private void requireAny() {
        if (!sound().isEmpty()) {
            return;
        }
        for (RuntimeException failure : failures.values()) {
            if (!(failure instanceof DeviceException || failure instanceof TestProofException)) {
                throw failure;
            }
        }
        throw new DeviceException(devices.stream()
                .map(device -> device.info().id())
                .map(this::whyUnfit)
                .collect(joining("; ")));
    }

    private String whyUnfit(String id) {
        RuntimeException failure = failures.get(id);
        return "device %s: %s".formatted(id, failure == null ? leftOut.get(id) : reason(failure));
    }

    private static String reason(RuntimeException failure) {
        boolean fatal = failure instanceof DeviceException fault && fault.needsRestart();
        return failure.getMessage() + (fatal ? "; only a restart of the node can bring it back" : "");
    }
}
