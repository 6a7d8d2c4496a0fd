package io.sealgrid.proofs.porep;

import static com.google.common.base.Preconditions.checkArgument;

import io.sealgrid.proofs.Api;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.r1cs.Assignment;
import java.util.Collections;
import java.util.List;

/**
 * A sealed sector that is ready to be proved.
 *
 * @param partitions one assignment for each partition, in order. The list is not copied: a reader's list keeps them
 *     packed and builds one on each access, so take them one at a time.
 */
@Api
public record Sector(SealStatement statement, List<Assignment> partitions) implements ProofJob {
    public Sector {
        SealProof proof = statement.proof();
        checkArgument(partitions.size() == proof.partitions(), "%s has %s partitions", proof, proof.partitions());
        partitions = Collections.unmodifiableList(partitions);
    }

    @Override
    public List<Fr> publicInputs(int partition) {
        return statement.publicInputs(partition);
    }

    /** Such as {@code f01006/1498}. */
    @Override
    public String label() {
        return statement.miner() + "/" + Long.toUnsignedString(statement.sector());
    }

    @Override
    public CircuitId circuit() {
        return statement.proof().circuit();
    }

    /** Such as {@code sector 1498 of f01006 (StackedDrg8MiBV1_1)}. */
    @Override
    public String toString() {
        return "sector %s of %s (%s)"
                .formatted(Long.toUnsignedString(statement.sector()), statement.miner(), statement.proof());
    }
}
