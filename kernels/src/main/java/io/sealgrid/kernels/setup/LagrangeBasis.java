package io.sealgrid.kernels.setup;

import io.sealgrid.proofs.field.Fr;
import java.lang.foreign.MemorySegment;

/** The values at tau of a domain's Lagrange polynomials: {@code L_i = (tau^n - 1) / (n (tau w^-i - 1))}. */
final class LagrangeBasis {
    private final Fr tau;
    private final Fr inverseRoot;
    private final Fr scale;

    LagrangeBasis(int log2Domain, Fr tau) {
        long size = 1L << log2Domain;
        this.tau = tau;
        inverseRoot = Fr.rootOfUnity(log2Domain).inverse();
        scale = tau.pow(size).minus(Fr.ONE).times(Fr.of(size).inverse());
    }

    /** Writes a range of them, from the start of {@code values}, with one inversion (Montgomery's trick). */
    void write(MemorySegment values, long from, long to) {
        long[] denominators = new long[Math.toIntExact(4 * (to - from))];
        Fr ratio = tau.times(inverseRoot.pow(from));
        Fr product = Fr.ONE;
        for (long i = from; i < to; i++) {
            Fr denominator = ratio.minus(Fr.ONE);
            denominator.write(denominators, (int) (i - from));
            product.write(values, i - from);
            product = product.times(denominator);
            ratio = ratio.times(inverseRoot);
        }
        Fr scaledInverse = scale.times(product.inverse());
        for (long i = to - 1; i >= from; i--) {
            Fr.read(values, i - from).times(scaledInverse).write(values, i - from);
            scaledInverse = scaledInverse.times(Fr.read(denominators, (int) (i - from)));
        }
    }
}
