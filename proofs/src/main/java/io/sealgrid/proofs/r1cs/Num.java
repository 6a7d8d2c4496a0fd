package io.sealgrid.proofs.r1cs;

/** A variable that may be any field element. */
public record Num(int variable) {
    public static final Num ONE = new Num(0);
}
