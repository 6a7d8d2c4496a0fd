package io.sealgrid.node.server;

import io.sealgrid.kernels.Device;
import io.sealgrid.node.internal.srs.ServedKey;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Keys without content, as if from files, and a record of which are in memory. */
public final class HollowKeys implements NodePlan.KeySource {
    final List<CircuitId> loads = new CopyOnWriteArrayList<>();
    volatile Consumer<CircuitId> loading = _ -> {};

    private final List<ProvingKey> keys = new CopyOnWriteArrayList<>();
    private final AtomicLong peakBytes = new AtomicLong();

    @Override
    public ProvingKey load(CircuitId circuit, List<Device> devices) {
        loading.accept(circuit);
        ProvingKey key = TestFarm.hollowKey(circuit);
        keys.add(key);
        loads.add(circuit);
        peakBytes.accumulateAndGet(
                inMemory().stream().mapToLong(ServedKey::bytesOf).sum(), Math::max);
        return key;
    }

    @Override
    public Optional<VerifyingKey> verifyingKey(CircuitId circuit) {
        return Optional.of(VerifyingKey.fromBytes(ReferenceFiles.verifyingKey(circuit.toString())));
    }

    List<CircuitId> inMemory() {
        return keys.stream()
                .filter(key -> key.srs().memory().scope().isAlive())
                .map(key -> CircuitId.parse(key.circuit().name()))
                .toList();
    }

    long peakBytes() {
        return peakBytes.get();
    }
}
