package io.sealgrid.node.internal.verify;

import io.sealgrid.proofs.aggregate.AggregateVersion;
import io.sealgrid.proofs.aggregate.Aggregator;
import io.sealgrid.proofs.aggregate.SealBatch;
import io.sealgrid.proofs.internal.snarkpack.AggregateFormat;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.params.Progress;
import io.sealgrid.proofs.porep.Sector;
import java.util.List;
import java.util.Optional;

/** Verifies an aggregate. */
public final class BatchVerifier {
    private BatchVerifier() {}

    /** The batch of one whose aggregate the chain takes for a job, if that is a non-interactive sector. */
    public static Optional<SealBatch> batchOf(ProofJob job) {
        return job instanceof Sector sector && !sector.statement().proof().isInteractive()
                ? Optional.of(SealBatch.of(List.of(sector.statement())))
                : Optional.empty();
    }

    public static int aggregateBytes(SealBatch batch) {
        return AggregateFormat.bytes(batch.sectors().size() * batch.sealProof().partitions());
    }

    /** Empty if the aggregate is valid. */
    public static Optional<String> fault(SealBatch batch, byte[] bytes, Aggregator aggregator, Progress progress) {
        if (bytes.length != aggregateBytes(batch)) {
            return Optional.of(
                    "an aggregate of %s has %d bytes, not %d".formatted(batch, aggregateBytes(batch), bytes.length));
        }
        return aggregator.verify(batch, bytes, progress)
                ? Optional.empty()
                : Optional.of("the aggregate does not prove %s, in this order and in version %d, under these keys"
                        .formatted(batch, batch.version() == AggregateVersion.V1 ? 1 : 2));
    }
}
