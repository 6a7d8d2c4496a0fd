package io.sealgrid.proofs.field;

import static io.sealgrid.proofs.field.FrLanes.LIMBS;
import static io.sealgrid.proofs.field.FrLanes.LIMB_BITS;

import java.math.BigInteger;

/**
 * A factor for {@link LaneSum}, as a matrix: limb i of the other factor contributes {@code c * 2^(22 i) mod r}.
 * So the product is hardly longer than r, and needs no Montgomery reduction.
 */
public final class LaneConstant {
    /** By limb of the product, then by limb of the other factor. */
    final double[][] matrix = new double[LIMBS][LIMBS];

    public LaneConstant(Fr factor) {
        BigInteger multiple = factor.toBigInteger();
        for (int i = 0; i < LIMBS; i++) {
            double[] limbs = balanced(multiple);
            for (int k = 0; k < LIMBS; k++) {
                matrix[k][i] = limbs[k];
            }
            multiple = multiple.shiftLeft(LIMB_BITS).mod(Fr.MODULUS);
        }
    }

    /** The limbs of a number up to r, none of them larger than 2^21. */
    static double[] balanced(BigInteger number) {
        double[] limbs = new double[LIMBS];
        BigInteger rest = number;
        for (int k = 0; k < LIMBS; k++) {
            int limb = rest.intValue() << (Integer.SIZE - LIMB_BITS) >> (Integer.SIZE - LIMB_BITS);
            limbs[k] = limb;
            rest = rest.subtract(BigInteger.valueOf(limb)).shiftRight(LIMB_BITS);
        }
        return limbs;
    }
}
