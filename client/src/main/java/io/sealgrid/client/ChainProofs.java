package io.sealgrid.client;

import com.google.common.base.Suppliers;
import io.sealgrid.proofs.aggregate.Aggregator;
import io.sealgrid.proofs.aggregate.SealBatch;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.porep.Sector;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Turns partition proofs into what the chain takes, which for a non-interactive sector is their aggregate. */
final class ChainProofs implements AutoCloseable {
    private final Aggregator aggregator;

    /** One at a time, since each uses all processors; and on no virtual thread, whose carrier a PoSt may need. */
    private final ExecutorService thread = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("sealgrid-aggregate").factory());

    ChainProofs(Aggregator aggregator) {
        this.aggregator = aggregator;
    }

    /** Fails if the job needs the {@code .srs} file, and that is at fault. */
    void prepare(ProofJob job) {
        inTurn(job, () -> batchOfOne(job).ifPresent(aggregator::prepare));
    }

    /** Does its work at the first call, and keeps none of the job's private values. */
    Supplier<byte[]> of(ProofJob job, byte[] partitionProofs) {
        Optional<SealBatch> batch = batchOfOne(job).map(sector -> sector.withProofs(List.of(partitionProofs)));
        return Suppliers.memoize(() -> batch.map(aggregator::aggregate).orElse(partitionProofs));
    }

    /** Runs a step of a job's aggregation, if it has one, and waits for it. */
    void inTurn(ProofJob job, Runnable step) {
        if (batchOfOne(job).isPresent()) {
            CompletableFuture.runAsync(step, thread).join();
        }
    }

    /** Steps that are queued still run, so that nobody waits for ever. */
    @Override
    public void close() {
        thread.shutdown();
    }

    private static Optional<SealBatch> batchOfOne(ProofJob job) {
        return job instanceof Sector sector && !sector.statement().proof().isInteractive()
                ? Optional.of(SealBatch.of(List.of(sector.statement())))
                : Optional.empty();
    }
}
