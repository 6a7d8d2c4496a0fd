package io.sealgrid.proofs.internal.snarkpack;

import com.google.common.hash.HashCode;

/**
 * What an aggregate's challenges depend on, besides its own parts.
 *
 * @param version 1 or 2
 * @param digest of whatever the prover could choose among the public inputs
 */
public record Binding(int version, HashCode digest) {}
