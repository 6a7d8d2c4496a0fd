package io.sealgrid.proofs.groth16;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.r1cs.Circuit;

/** A circuit with the SRS that was set up for it. Closing it frees the SRS. */
public record ProvingKey(Circuit circuit, Srs srs) implements AutoCloseable {
    public ProvingKey {
        SrsLayout needed = SrsLayout.of(circuit);
        int inputs = srs.vk().ic().size();
        if (!srs.layout().equals(needed) || inputs != circuit.inputs()) {
            throw new InvalidInputException("%s needs %s and %d inputs, but the key has %s and %d inputs"
                    .formatted(circuit, needed, circuit.inputs(), srs.layout(), inputs));
        }
    }

    @Override
    public void close() {
        srs.close();
    }
}
