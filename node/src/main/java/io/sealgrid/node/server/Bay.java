package io.sealgrid.node.server;

import io.sealgrid.kernels.PartitionProof;
import io.sealgrid.kernels.Prover;
import io.sealgrid.proofs.groth16.Blinding;
import io.sealgrid.proofs.r1cs.Assignment;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A started prover, with the keys that it may be given. */
final class Bay implements AutoCloseable {
    private final Prover prover;
    private final List<Shelf.Lease> leases;

    /** When it last finished a partition, or got one after a rest. The {@link Station}'s lock guards it. */
    long progressNanos;

    /** Becomes the owner of both. */
    Bay(Prover prover, List<Shelf.Lease> leases) {
        this.prover = prover;
        this.leases = leases;
    }

    Prover prover() {
        return prover;
    }

    List<String> circuits() {
        return leases.stream().map(Shelf.Lease::circuit).toList();
    }

    CompletableFuture<PartitionProof> submit(String circuit, Assignment assignment, Blinding blinding) {
        return prover.submit(leases.get(circuits().indexOf(circuit)).key(), assignment, blinding);
    }

    @Override
    public void close() {
        try {
            prover.close();
        } finally {
            leases.forEach(Shelf.Lease::close);
        }
    }
}
