package io.sealgrid.node.internal.prove;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.aggregate.AggregateVersion;
import io.sealgrid.proofs.aggregate.SealBatch;
import io.sealgrid.proofs.sector.MinerId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the command line says about a batch. */
final class BatchOptions {
    @Option(
            names = "--aggregate-version",
            paramLabel = "1|2",
            description = "Of SnarkPack. The chain takes only 2. Default: the batch's own, or else 2.")
    @Nullable
    Integer version;

    /** As for a job, a miner that is given must be the file's own. */
    SealBatch applyTo(SealBatch batch, JobOptions job) {
        MinerId miner = batch.sectors().getFirst().miner();
        if (job.miner != null && !job.miner.equals(miner)) {
            throw new InvalidInputException(
                    "the miner is %s by --miner, but %s by the batch".formatted(job.miner, miner));
        }
        return switch (version) {
            case null -> batch;
            case 1 -> batch.withVersion(AggregateVersion.V1);
            case 2 -> batch.withVersion(AggregateVersion.V2);
            default -> throw new InvalidInputException("--aggregate-version is 1 or 2, not " + version);
        };
    }
}
