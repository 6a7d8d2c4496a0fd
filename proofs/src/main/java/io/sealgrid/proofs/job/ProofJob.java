package io.sealgrid.proofs.job;

import io.sealgrid.proofs.Api;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.r1cs.Assignment;
import java.util.List;

/** Work of any kind that is ready to be proved: some partitions of one circuit. Its proof is theirs, joined in order. */
@Api
public interface ProofJob {
    CircuitId circuit();

    /** One assignment for each partition. The list may build one on each access, so take them one at a time. */
    List<Assignment> partitions();

    /** A partition's public inputs without the constant one, derived from what the chain knows alone. */
    List<Fr> publicInputs(int partition);

    /** A short name for logs, such as {@code f01000/7}. */
    String label();

    /** Says more, if it can, about why a partition was refused. That may take as long as making every witness. */
    default InvalidInputException explain(InvalidInputException refusal) {
        return refusal;
    }
}
