package io.sealgrid.kernels.pipeline;

import io.sealgrid.kernels.MemoryUse;
import io.sealgrid.kernels.Span;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.QuerySums;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.r1cs.Assignment;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** The part of a prover that depends on the device: it turns assignments into sums of SRS points. */
public interface Engine extends AutoCloseable {
    /** The memory of one partition in flight. The {@link Pipeline} gives it to one thread at a time. */
    interface Slot {
        /** Begins a partition: makes the host's share of its witness, on the pool. */
        void prepare(ProvingKey key, Assignment assignment, Executor witnessPool);

        /**
         * Hands the partition to the device, and returns when the device is about to run out of work. All slots are
         * started by one thread.
         *
         * @param sections what to sum over besides h
         * @return waits for the result, on another thread; when it returns or throws, the slot is free
         */
        Supplier<Result> start(List<Section> sections);
    }

    record Result(QuerySums sums, List<Span> spans, long uploadedBytes) {}

    /** At least one. */
    List<Slot> slots();

    /**
     * The most partitions that may be between the beginning of {@link Slot#prepare} and the end of {@link Slot#start}.
     * One thread prepares them, and they start in that order.
     */
    default int maxPrepared() {
        return slots().size();
    }

    MemoryUse memory();

    /**
     * Says that no more partitions are on their way. Until then an engine may hold back work that they could share, for
     * fewer partitions than it has slots. A failure shows in the results.
     */
    default void flush() {}

    /** Called first by each thread of the pipeline, to move it near the device. */
    default void enterThread() {}

    @Override
    void close();
}
