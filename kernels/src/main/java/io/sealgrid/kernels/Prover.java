package io.sealgrid.kernels;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.groth16.Blinding;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.r1cs.Assignment;
import java.util.concurrent.CompletableFuture;

/** Proves partitions on one device, in the order in which they come. Thread-safe. */
public interface Prover extends AutoCloseable {
    /** How many partitions must be in flight to get the device's full speed. More simply wait. */
    int depth();

    MemoryUse memory();

    /**
     * Queues a partition. Cancelling the result drops it, unless the device has begun.
     *
     * @param key one of those that the prover was started with
     * @return a proof that is not verified yet; fails with {@link InvalidInputException} or {@link DeviceException}
     */
    CompletableFuture<PartitionProof> submit(ProvingKey key, Assignment assignment, Blinding blinding);

    /** Fails the waiting partitions, finishes those on the device, and frees its memory. */
    @Override
    void close();
}
