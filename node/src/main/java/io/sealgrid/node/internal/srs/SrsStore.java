package io.sealgrid.node.internal.srs;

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
import io.sealgrid.proofs.host.Sizes;
import io.sealgrid.proofs.internal.keys.KeyLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The keys in a node's host memory, one copy for all its devices, within a budget. A key is freed only once no prover has a
 * lease on it. Thread-safe, but only one thread at a time may load or evict.
 */
public final class SrsStore {
    private static final Logger LOG = LoggerFactory.getLogger(SrsStore.class);

    /** Keeps a key loaded. */
    public final class Lease implements AutoCloseable {
        private final Slot slot;
        private final ProvingKey key;

        private Lease(Slot slot, ProvingKey key) {
            this.slot = slot;
            this.key = key;
            slot.leases.add(this);
        }

        public CircuitId circuit() {
            return slot.served.circuit();
        }

        public ProvingKey key() {
            return key;
        }

        @Override
        public void close() {
            synchronized (SrsStore.this) {
                slot.leases.remove(this);
                slot.lastUse = ++uses;
                SrsStore.this.notifyAll();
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
        volatile boolean mayBeDerived = true;
        long lastUse;

        Slot(ServedKey served, boolean kept) {
            this.served = served;
            this.kept = kept;
        }

        /** What it takes of the budget. A derived key takes less than it was given room for. */
        long bytes() {
            return key != null && key.srs().isDerived()
                    ? Math.min(served.bytes(), KeyLayout.of(key).bytes())
                    : served.bytes();
        }
    }

    private final Map<CircuitId, Slot> slots = new LinkedHashMap<>();

    /** Keys that {@link #swap} has replaced, on which provers may still have leases. */
    private final List<Slot> replaced = new ArrayList<>();

    private final KeyLoader loader;
    private final List<Device> devices;
    private long budget;
    private long uses;

    public SrsStore(KeyLoader loader, List<Device> devices) {
        this.loader = loader;
        this.devices = List.copyOf(devices);
    }

    /** Loads the keys that are always kept, and as many of the others as fit, in their order. The budget depends on which are kept. */
    public void fill(
            List<CircuitId> circuits, Predicate<CircuitId> alwaysKept, ToLongFunction<Set<CircuitId>> budgetFor) {
        Map<CircuitId, VerifyingKey> known = new HashMap<>();
        circuits.forEach(circuit -> loader.verifyingKey(circuit).ifPresent(vk -> known.put(circuit, vk)));
        Set<CircuitId> kept = circuits.stream()
                .filter(circuit -> alwaysKept.test(circuit) || !known.containsKey(circuit))
                .collect(toSet());
        budget = budgetFor.applyAsLong(kept);
        long room = budget - kept.stream().mapToLong(ServedKey::bytesOf).sum();
        for (CircuitId circuit : circuits) {
            VerifyingKey vk = known.get(circuit);
            if (vk == null) {
                ProvingKey key = loader.load(circuit, true);
                put(add(ServedKey.of(circuit, key.srs().vk()), true), key).close();
                continue;
            }
            Slot slot = add(ServedKey.of(circuit, vk), kept.contains(circuit));
            if (slot.kept || slot.served.bytes() <= room) {
                put(slot, read(slot)).close();
                room += (slot.kept ? slot.served.bytes() : 0) - slot.bytes();
            } else {
                LOG.info("{} is loaded when work comes: the budget for SRS is {}", circuit, Sizes.format(budget));
            }
        }
    }

    public synchronized List<ServedKey> served() {
        return slots.values().stream().map(slot -> slot.served).toList();
    }

    /** By the name that it has in messages, which may be that of no circuit. */
    public synchronized Optional<ServedKey> served(String name) {
        return served().stream()
                .filter(key -> key.advertised().circuit().equals(name))
                .findFirst();
    }

    public long budgetBytes() {
        return budget;
    }

    public synchronized boolean isLoaded(CircuitId circuit) {
        return slot(circuit).key != null;
    }

    /** Those that are loaded with a derived key. */
    public synchronized List<CircuitId> derived() {
        return slots.values().stream()
                .filter(slot -> slot.key != null && slot.key.srs().isDerived())
                .map(slot -> slot.served.circuit())
                .toList();
    }

    /** Holds from the circuit's next load on. */
    public void allowDerived(CircuitId circuit, boolean allowed) {
        slot(circuit).mayBeDerived = allowed;
    }

    public synchronized boolean isKept(CircuitId circuit) {
        return slot(circuit).kept;
    }

    /** Empty if the key is not loaded, or is about to go. */
    public synchronized Optional<Lease> lease(CircuitId circuit) {
        Slot slot = slot(circuit);
        return slot.key == null || slot.retiring ? Optional.empty() : Optional.of(new Lease(slot, slot.key));
    }

    /**
     * The keys to evict so that another fits: those that no device has first, then those unused for longest. It is empty if
     * those that may go are not enough.
     */
    public synchronized Optional<List<CircuitId>> victimsFor(CircuitId circuit, Set<CircuitId> mayGo) {
        List<Slot> loaded =
                slots.values().stream().filter(slot -> slot.key != null).toList();
        long excess = loaded.stream().mapToLong(Slot::bytes).sum()
                + slot(circuit).served.bytes()
                - budget;
        List<Slot> candidates = loaded.stream()
                .filter(slot -> !slot.kept && mayGo.contains(slot.served.circuit()))
                .sorted(comparing((Slot slot) -> !slot.leases.isEmpty()).thenComparingLong(slot -> slot.lastUse))
                .toList();
        long surplus = candidates.stream().mapToLong(Slot::bytes).sum() - excess;
        if (surplus < 0) {
            return Optional.empty();
        }
        // Sparing from the other end leaves no small key evicted for nothing.
        List<CircuitId> victims = new ArrayList<>();
        for (Slot slot : candidates.reversed()) {
            if (slot.bytes() <= surplus) {
                surplus -= slot.bytes();
            } else {
                victims.add(slot.served.circuit());
            }
        }
        return Optional.of(victims);
    }

    /** Grants no more leases on a key that is to be evicted. */
    public synchronized void retire(CircuitId circuit) {
        slot(circuit).retiring = true;
    }

    /** Waits for the last lease on a retired key, and frees it. */
    public void evict(CircuitId circuit) throws InterruptedException {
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
    public Lease load(CircuitId circuit) {
        Slot slot = slot(circuit);
        long start = System.nanoTime();
        Lease lease = put(slot, read(slot));
        LOG.info("loaded the SRS of {} in {} ms", circuit, (System.nanoTime() - start) / 1_000_000);
        return lease;
    }

    /** Loads a small key again without waiting for its leases. The old one stays in memory until the store closes. */
    public void swap(CircuitId circuit) {
        Slot slot = slot(circuit);
        ProvingKey key = read(slot);
        Slot old = new Slot(slot.served, true);
        synchronized (this) {
            old.key = slot.key;
            old.unpin = slot.unpin;
            replaced.add(old);
        }
        put(slot, key).close();
    }

    /** Call it once no prover is left. */
    public void close() {
        served().forEach(served -> free(slot(served.circuit())));
        replaced.forEach(this::free);
    }

    private ProvingKey read(Slot slot) {
        ServedKey served = slot.served;
        ProvingKey key = loader.load(served.circuit(), slot.mayBeDerived);
        if (!Advert.Key.of(served.circuit().toString(), key.srs().vk()).equals(served.advertised())) {
            key.close();
            throw new InvalidInputException(
                    "the parameters of %s have changed since the node started".formatted(served.circuit()));
        }
        return key;
    }

    private Lease put(Slot slot, ProvingKey key) {
        Runnable unpin = pin(slot.served, key);
        synchronized (this) {
            slot.key = key;
            slot.unpin = unpin;
            return new Lease(slot, key);
        }
    }

    /** Any sound device pins for all. */
    private Runnable pin(ServedKey served, ProvingKey key) {
        for (Device device : devices) {
            try {
                return device.pin(key);
            } catch (DeviceException failure) {
                LOG.warn(
                        "device {} cannot pin the SRS of {}: {}",
                        device.info().id(),
                        served.circuit(),
                        failure.getMessage());
            }
        }
        return () -> {};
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
                LOG.warn("the SRS of {} was not unpinned: {}", slot.served.circuit(), failure.getMessage());
            }
        }
    }

    private synchronized Slot add(ServedKey served, boolean kept) {
        Slot slot = new Slot(served, kept);
        slots.put(served.circuit(), slot);
        return slot;
    }

    private synchronized Slot slot(CircuitId circuit) {
        return requireNonNull(slots.get(circuit));
    }
}
