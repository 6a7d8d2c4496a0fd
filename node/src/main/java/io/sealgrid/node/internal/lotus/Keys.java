package io.sealgrid.node.internal.lotus;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.params.ParameterFolder;
import io.sealgrid.proofs.params.Progress;
import io.sealgrid.proofs.porep.SealProof;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;

/**
 * The worker's own parameter files.
 *
 * @param circuits those of sealing and updates whose keys it has
 */
public record Keys(ParameterFolder folder, List<CircuitId> circuits) {
    public static boolean isOfUse(CircuitId circuit) {
        return Task.of(circuit.kind()).isPresent();
    }

    /** Whether a job of that circuit can be done for a sector of that seal proof. */
    boolean suffice(CircuitId circuit, SealProof proof) {
        return circuit.size() == proof.size()
                && (!needsAggregation(circuit, proof) || Files.exists(folder.aggregationFile()));
    }

    /** Of the files that such a job needs. The client reports a fault of theirs as it does bad input. */
    boolean areSound(CircuitId circuit, Optional<SealProof> proof) {
        try {
            folder.verifyingKey(circuit);
            if (proof.filter(known -> needsAggregation(circuit, known)).isPresent()) {
                folder.checkAggregationFile(Progress.NONE);
            }
            return true;
        } catch (InvalidInputException _) {
            return false;
        }
    }

    private static boolean needsAggregation(CircuitId circuit, SealProof proof) {
        return circuit.kind() == CircuitId.Kind.POREP && !proof.isInteractive();
    }
}
