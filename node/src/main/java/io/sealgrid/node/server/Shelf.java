package io.sealgrid.node.server;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.sealgrid.client.messages.Advert;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.host.HostMemory;
import io.sealgrid.proofs.host.Sizes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The keys in a node's host memory, one copy for all its devices, within a budget. A key is freed only once no prover has a
 * lease on it. Thread-safe, but only one thread at a time may load or evict.
 */
final class Shelf {
    private static final Logger LOG = LoggerFactory.getLogger(Shelf.class);

    /** Keeps a key loaded. */
    final class Lease implements AutoCloseable {
        private final Slot slot;
        private final ProvingKey key;

        private Lease(Slot slot, ProvingKey key) {
            this.slot = slot;
            this.key = key;
            slot.leases.add(this);
        }

        String circuit() {
            return slot.served.name();
        }

        ProvingKey key() {
            return key;
        }

        @Override
        public void close() {
            synchronized (Shelf.this) {
                slot.leases.remove(this);
                slot.lastUse = ++uses;
                Shelf.this.notifyAll();
            }
        }
    }

    private static final class Slot {
        final ServedKey served;
        final boolean kept;
        final Set<Lease> leases = new HashSet<>();

        @Nullable
        ProvingKey key;

        Runnable unpin = () -> {};
        boolean retiring;
        long lastUse;

        Slot(ServedKey served, boolean kept) {
            this.served = served;
            this.kept = kept;
        }
    }

    private final Map<String, Slot> slots = new LinkedHashMap<>();
    private final NodePlan plan;
    private final List<Device> devices;
    private long budget;
    private long uses;

    Shelf(NodePlan plan, List<Device> devices) {
        this.plan = plan;
        this.devices = List.copyOf(devices);
    }

    /** Loads the keys that are always kept, and as many of the others as fit, in the plan's order. */
    void fill() {
        Map<CircuitId, VerifyingKey> known = new HashMap<>();
        plan.circuits().forEach(circuit -> plan.keys().verifyingKey(circuit).ifPresent(vk -> known.put(circuit, vk)));
        Set<CircuitId> kept = plan.circuits().stream()
                .filter(circuit -> plan.budget().keeps(circuit) || !known.containsKey(circuit))
                .collect(toSet());
        budget = new SrsBudget(plan.budget().bytes(), kept)
                .bytesFor(plan.circuits(), devices, HostMemory.ofProcess().available());
        long room = budget - kept.stream().mapToLong(ServedKey::bytesOf).sum();
        for (CircuitId circuit : plan.circuits()) {
            VerifyingKey vk = known.get(circuit);
            if (vk == null) {
                ProvingKey key = plan.keys().load(circuit, devices);
                put(add(ServedKey.of(circuit, key.srs().vk()), true), key).close();
                continue;
            }
            Slot slot = add(ServedKey.of(circuit, vk), kept.contains(circuit));
            if (slot.kept || slot.served.bytes() <= room) {
                room -= slot.kept ? 0 : slot.served.bytes();
                put(slot, read(slot.served)).close();
            } else {
                LOG.info("{} is loaded when work comes: the budget for SRS is {}", circuit, Sizes.format(budget));
            }
        }
    }

    synchronized List<ServedKey> served() {
        return slots.values().stream().map(slot -> slot.served).toList();
    }

    synchronized Optional<ServedKey> served(String circuit) {
        return Optional.ofNullable(slots.get(circuit)).map(slot -> slot.served);
    }

    synchronized boolean isLoaded(String circuit) {
        return slot(circuit).key != null;
    }

    synchronized boolean isKept(String circuit) {
        return slot(circuit).kept;
    }

    /** Empty if the key is not loaded, or is about to go. */
    synchronized Optional<Lease> lease(String circuit) {
        Slot slot = slot(circuit);
        return slot.key == null || slot.retiring ? Optional.empty() : Optional.of(new Lease(slot, slot.key));
    }

    /**
     * The keys to evict so that another fits: those that no device has first, then those unused for longest. It is empty if
     * those that may go are not enough.
     */
    synchronized Optional<List<String>> victimsFor(String circuit, Set<String> mayGo) {
        List<Slot> loaded =
                slots.values().stream().filter(slot -> slot.key != null).toList();
        long excess = loaded.stream().mapToLong(slot -> slot.served.bytes()).sum()
                + slot(circuit).served.bytes()
                - budget;
        List<Slot> candidates = loaded.stream()
                .filter(slot -> !slot.kept && mayGo.contains(slot.served.name()))
                .sorted(comparing((Slot slot) -> !slot.leases.isEmpty()).thenComparingLong(slot -> slot.lastUse))
                .toList();
        long surplus =
                candidates.stream().mapToLong(slot -> slot.served.bytes()).sum() - excess;
        if (surplus < 0) {
            return Optional.empty();
        }
        // Sparing from the other end leaves no small key evicted for nothing.
        List<String> victims = new ArrayList<>();
        for (Slot slot : candidates.reversed()) {
            if (slot.served.bytes() <= surplus) {
                surplus -= slot.served.bytes();
            } else {
                victims.add(slot.served.name());
            }
        }
        return Optional.of(victims);
    }

    /** Grants no more leases on a key that is to be evicted. */
    synchronized void retire(String circuit) {
        slot(circuit).retiring = true;
    }

    /** Waits for the last lease on a retired key, and frees it. */
    void evict(String circuit) throws InterruptedException {
        Slot slot;
        synchronized (this) {
            slot = slot(circuit);
            while (!slot.leases.isEmpty()) {
                wait();
            }
        }
        free(slot);
        LOG.info("evicted the SRS of {}, {}", circuit, Sizes.format(slot.served.bytes()));
    }

    /** The caller has made room. */
    Lease load(String circuit) {
        Slot slot = slot(circuit);
        long start = System.nanoTime();
        Lease lease = put(slot, read(slot.served));
        LOG.info("loaded the SRS of {} in {} ms", circuit, (System.nanoTime() - start) / 1_000_000);
        return lease;
    }

    /** Call it once no prover is left. */
    void close() {
        served().forEach(served -> free(slot(served.name())));
    }

    private ProvingKey read(ServedKey served) {
        ProvingKey key = plan.keys().load(served.circuit(), devices);
        if (!Advert.Key.of(served.name(), key.srs().vk()).equals(served.advertised())) {
            key.close();
            throw new InvalidInputException(
                    "the parameters of %s have changed since the node started".formatted(served.name()));
        }
        return key;
    }

    private Lease put(Slot slot, ProvingKey key) {
        Runnable unpin = () -> {};
        try {
            unpin = devices.getFirst().pin(key);
        } catch (DeviceException failure) {
            LOG.warn("the SRS of {} is pinned only while it is in use: {}", slot.served.name(), failure.getMessage());
        }
        synchronized (this) {
            slot.key = key;
            slot.unpin = unpin;
            return new Lease(slot, key);
        }
    }

    private void free(Slot slot) {
        ProvingKey key;
        Runnable unpin;
        synchronized (this) {
            key = slot.key;
            unpin = slot.unpin;
            slot.key = null;
            slot.retiring = false;
        }
        if (key != null) {
            try (key) {
                unpin.run();
            } catch (DeviceException failure) {
                LOG.warn("the SRS of {} was not unpinned: {}", slot.served.name(), failure.getMessage());
            }
        }
    }

    private synchronized Slot add(ServedKey served, boolean kept) {
        Slot slot = new Slot(served, kept);
        slots.put(served.name(), slot);
        return slot;
    }

    private synchronized Slot slot(String circuit) {
        return requireNonNull(slots.get(circuit));
    }
}
