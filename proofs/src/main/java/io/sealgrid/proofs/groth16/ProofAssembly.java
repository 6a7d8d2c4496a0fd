package io.sealgrid.proofs.groth16;

import io.sealgrid.proofs.curve.Point;

/** The last step of proving, which takes a millisecond: blinds a device's sums. */
public final class ProofAssembly {
    private ProofAssembly() {}

    public static Proof assemble(VerifyingKey key, QuerySums sums, Blinding blinding) {
        Point a = key.alphaG1().plus(sums.a()).plus(key.deltaG1().times(blinding.r()));
        Point b = key.betaG2().plus(sums.b2()).plus(key.deltaG2().times(blinding.s()));
        // C = h + l + s A + r B - r s delta, whose last term cancels the blinding of B.
        Point unblindedB = key.betaG1().plus(sums.b1());
        Point c = sums.h().plus(sums.l()).plus(a.times(blinding.s())).plus(unblindedB.times(blinding.r()));
        return new Proof(a.times(blinding.scale()), b.times(blinding.scale().inverse()), c);
    }
}
