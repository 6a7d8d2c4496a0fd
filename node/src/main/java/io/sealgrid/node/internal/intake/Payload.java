package io.sealgrid.node.internal.intake;

import io.sealgrid.proofs.job.ProofJob;
import java.util.function.Supplier;

/** A job as it has arrived. The intake calls it on a thread of the job's own, and closes it when the job has ended. */
public interface Payload extends AutoCloseable {
    /**
     * The most heap that {@link #read} takes, its result included.
     *
     * @throws InvalidInputException if the job can be seen to be wrong without reading it
     */
    long readingBytes();

    /** Is called again after an outage, during which the intake keeps nothing of the job in the heap. */
    ProofJob read();

    /** Whether the job is in the heap anyway, so that an outage frees no memory. */
    default boolean isInHeap() {
        return false;
    }

    @Override
    default void close() {}

    static Payload of(ProofJob job) {
        return inHeap(HeapCost.of(job), () -> job);
    }

    /** For a front end that bounds its own reading. */
    static Payload inHeap(long bytes, Supplier<ProofJob> job) {
        return new Payload() {
            @Override
            public long readingBytes() {
                return bytes;
            }

            @Override
            public ProofJob read() {
                return job.get();
            }

            @Override
            public boolean isInHeap() {
                return true;
            }
        };
    }
}
