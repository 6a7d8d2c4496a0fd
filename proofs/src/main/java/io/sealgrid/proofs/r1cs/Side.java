package io.sealgrid.proofs.r1cs;

/** The three matrices of a constraint system: every row says {@code A * B = C}. */
public enum Side {
    A,
    B,
    C
}
