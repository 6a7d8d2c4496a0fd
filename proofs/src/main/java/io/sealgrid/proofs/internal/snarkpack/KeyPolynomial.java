package io.sealgrid.proofs.internal.snarkpack;

import io.sealgrid.proofs.field.Fr;
import java.util.Arrays;
import java.util.List;

/**
 * What folding does to a key: the product of {@code 1 + factor_j X^(n / 2^(j+1))} over the rounds.
 *
 * @param shifted whether it is also multiplied by {@code X^n}, since w starts at the n-th power
 */
record KeyPolynomial(List<Fr> factors, boolean shifted) {
    Fr at(Fr point) {
        Fr value = Fr.ONE;
        Fr power = point;
        for (Fr factor : factors.reversed()) {
            value = value.times(Fr.ONE.plus(factor.times(power)));
            power = power.times(power);
        }
        return shifted ? value.times(power) : value;
    }

    /** The coefficients of {@code (f(X) - f(z)) / (X - z)}, lowest first. */
    List<Fr> quotient(Fr z) {
        int n = 1 << factors.size();
        int shift = shifted ? n : 0;
        Fr[] f = new Fr[shift + n];
        Arrays.fill(f, Fr.ZERO);
        f[shift] = Fr.ONE;
        int known = 1;
        for (Fr factor : factors.reversed()) {
            for (int i = shift; i < shift + known; i++) {
                f[i + known] = f[i].times(factor);
            }
            known *= 2;
        }
        // Synthetic division, which leaves the remainder in the lowest place.
        for (int i = f.length - 2; i > 0; i--) {
            f[i] = f[i].plus(f[i + 1].times(z));
        }
        return Arrays.asList(f).subList(1, f.length);
    }
}
