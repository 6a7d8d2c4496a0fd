package io.sealgrid.node.internal.verify;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.job.ProofJob;
import java.util.Arrays;
import java.util.Optional;

/** Verifies a whole job's proof. */
public final class JobVerifier {
    private JobVerifier() {}

    /** Empty if the proof is valid. */
    public static Optional<String> fault(ProofJob sector, byte[] bytes, Verifier verifier) {
        int partitions = sector.partitions().size();
        if (bytes.length != partitions * Proof.BYTES) {
            return Optional.of(
                    "a proof of %s has %d bytes, not %d".formatted(sector, partitions * Proof.BYTES, bytes.length));
        }
        for (int k = 0; k < partitions; k++) {
            Proof proof;
            try {
                proof = Proof.fromBytes(Arrays.copyOfRange(bytes, k * Proof.BYTES, (k + 1) * Proof.BYTES));
            } catch (InvalidInputException malformed) {
                return Optional.of("partition %d: %s".formatted(k, malformed.getMessage()));
            }
            if (!verifier.verify(proof, sector.publicInputs(k))) {
                return Optional.of("partition %d does not prove %s under this key".formatted(k, sector));
            }
        }
        return Optional.empty();
    }
}
