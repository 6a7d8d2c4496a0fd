package io.sealgrid.proofs.snap;

import static com.google.common.base.Preconditions.checkArgument;

import io.sealgrid.proofs.Api;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.r1cs.Assignment;
import java.util.HexFormat;
import java.util.List;

/** A SnapDeals update that is ready to be proved. Its proof depends on no miner or sector number. */
@Api
public record SectorUpdate(UpdateStatement statement, List<Assignment> partitions) implements ProofJob {
    private static final int LABEL_BYTES = 4;

    public SectorUpdate {
        checkArgument(partitions.size() == statement.partitions(), "it needs %s partitions", statement.partitions());
        partitions = List.copyOf(partitions);
    }

    @Override
    public CircuitId circuit() {
        return statement.circuit();
    }

    @Override
    public List<Fr> publicInputs(int partition) {
        return statement.publicInputs(partition);
    }

    /** Such as {@code snap/923c85cd}, after the first bytes of comm_r_new. */
    @Override
    public String label() {
        return "snap/" + HexFormat.of().formatHex(statement.commRNew().toBytes(), 0, LABEL_BYTES);
    }

    /** Such as {@code the update snap/923c85cd of a 32GiB sector}. */
    @Override
    public String toString() {
        return "the update %s of a %s sector".formatted(label(), statement.size());
    }
}
