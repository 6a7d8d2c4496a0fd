package io.sealgrid.node.internal.srs;

import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.VerifyingKey;
import java.util.Optional;

/** Where an {@link SrsStore} gets its keys. */
public interface KeyLoader {
    /** Slow. An interrupt stops it. Only with {@code mayBeDerived} does it look for a derived key. */
    ProvingKey load(CircuitId circuit, boolean mayBeDerived);

    /** Empty if only loading tells. Such a key stays loaded. */
    Optional<VerifyingKey> verifyingKey(CircuitId circuit);
}
