package io.sealgrid.proofs.groth16;

import io.sealgrid.proofs.r1cs.Circuit;

/** A circuit with the SRS that was set up for it. */
public record ProvingKey(Circuit circuit, Srs srs) {}
