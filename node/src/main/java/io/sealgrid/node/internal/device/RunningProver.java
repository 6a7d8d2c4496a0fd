package io.sealgrid.node.internal.device;

import io.sealgrid.kernels.MemoryUse;
import io.sealgrid.kernels.PartitionProof;
import io.sealgrid.kernels.Prover;
import io.sealgrid.node.internal.srs.SrsStore;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.Blinding;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.r1cs.Assignment;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A started prover, with the keys that it may be given. */
public final class RunningProver implements AutoCloseable {
    private final Prover prover;
    private final List<SrsStore.Lease> leases;

    /** When it last finished a partition, or got one after a rest. The {@link DeviceGate}'s lock guards it. */
    long progressNanos;

    /** Becomes the owner of both. */
    RunningProver(Prover prover, List<SrsStore.Lease> leases) {
        this.prover = prover;
        this.leases = leases;
    }

    int depth() {
        return prover.depth();
    }

    MemoryUse memory() {
        return prover.memory();
    }

    List<CircuitId> circuits() {
        return leases.stream().map(SrsStore.Lease::circuit).toList();
    }

    public ProvingKey key(CircuitId circuit) {
        return leases.get(circuits().indexOf(circuit)).key();
    }

    public CompletableFuture<PartitionProof> submit(CircuitId circuit, Assignment assignment, Blinding blinding) {
        return prover.submit(key(circuit), assignment, blinding);
    }

    @Override
    public void close() {
        try {
            prover.close();
        } finally {
            leases.forEach(SrsStore.Lease::close);
        }
    }
}
