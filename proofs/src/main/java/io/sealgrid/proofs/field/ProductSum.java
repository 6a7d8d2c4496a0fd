package io.sealgrid.proofs.field;

import static io.sealgrid.proofs.field.Limbs.MONTGOMERY_FACTOR;
import static io.sealgrid.proofs.field.Limbs.R0;
import static io.sealgrid.proofs.field.Limbs.R1;
import static io.sealgrid.proofs.field.Limbs.R2;
import static io.sealgrid.proofs.field.Limbs.R3;
import static io.sealgrid.proofs.field.Limbs.carry;
import static io.sealgrid.proofs.field.Limbs.high;

import java.util.Arrays;

/**
 * A sum of products that is reduced once, at the end, which halves the cost of a long dot product. Not thread-safe.
 *
 * <p>The reduction divides by 2^320 instead of 2^256, so that any number of terms ends below 2r. One factor of each
 * product must make up for that: see {@link #prepare}.
 */
public final class ProductSum {
    private static final int LIMBS = 10;
    private static final int REDUCTION_ROUNDS = 5;
    private static final Fr TWO_TO_64 = Fr.of(2).pow(64);

    private final long[] limbs = new long[LIMBS];

    /** Carries out of each row of the schoolbook product, counted here instead of being passed up every time. */
    private final long[] carries = new long[LIMBS];

    /** Turns a coefficient into the form that {@link #add} takes. */
    public static Fr prepare(Fr coefficient) {
        return coefficient.times(TWO_TO_64);
    }

    public void add(Fr preparedCoefficient, Fr value) {
        addRow(0, preparedCoefficient.m0(), value.m0(), value.m1(), value.m2(), value.m3());
        addRow(1, preparedCoefficient.m1(), value.m0(), value.m1(), value.m2(), value.m3());
        addRow(2, preparedCoefficient.m2(), value.m0(), value.m1(), value.m2(), value.m3());
        addRow(3, preparedCoefficient.m3(), value.m0(), value.m1(), value.m2(), value.m3());
    }

    /** Returns the sum and starts a new one. */
    public Fr take() {
        for (int i = 0; i < REDUCTION_ROUNDS; i++) {
            addRow(i, limbs[i] * MONTGOMERY_FACTOR, R0, R1, R2, R3);
        }
        long carry = 0;
        for (int i = REDUCTION_ROUNDS; i < LIMBS; i++) {
            long sum = limbs[i] + carries[i] + carry;
            carry = carry(limbs[i], carries[i], sum);
            limbs[i] = sum;
        }
        Fr result = Fr.reduceOnce(limbs[5], limbs[6], limbs[7], limbs[8]);
        Arrays.fill(limbs, 0);
        Arrays.fill(carries, 0);
        return result;
    }

    private void addRow(int at, long factor, long v0, long v1, long v2, long v3) {
        long c0 = high(factor, v0, limbs[at], 0);
        limbs[at] += factor * v0;
        long c1 = high(factor, v1, limbs[at + 1], c0);
        limbs[at + 1] += factor * v1 + c0;
        long c2 = high(factor, v2, limbs[at + 2], c1);
        limbs[at + 2] += factor * v2 + c1;
        long c3 = high(factor, v3, limbs[at + 3], c2);
        limbs[at + 3] += factor * v3 + c2;
        long top = limbs[at + 4] + c3;
        carries[at + 5] += carry(limbs[at + 4], c3, top);
        limbs[at + 4] = top;
    }
}
