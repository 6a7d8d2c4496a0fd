package io.sealgrid.proofs.r1cs;

import io.sealgrid.proofs.field.Fr;
import java.util.Arrays;
import java.util.function.IntFunction;

/** The transposed product of a template's matrix, which a setup and a fingerprint both need. */
public final class Columns {
    private static final Fr MINUS_ONE = Fr.of(-1);

    private Columns() {}

    /**
     * For each variable of the template, the sum over its rows of coefficient times the row's weight. A circuit's column
     * is the total over all instances that own or import the variable.
     *
     * @param rowWeights by the template's row number
     */
    public static Fr[] weightedSums(Template template, Side side, IntFunction<Fr> rowWeights) {
        Matrix matrix = template.matrix(side);
        Fr[] sums = new Fr[template.variables()];
        Arrays.fill(sums, Fr.ZERO);
        for (int row = 0; row < matrix.rows(); row++) {
            Fr weight = rowWeights.apply(row);
            for (int term = matrix.firstTerm(row); term < matrix.firstTerm(row + 1); term++) {
                Fr coefficient = template.coefficients().get(matrix.coefficientId(term));
                int variable = matrix.variable(term);
                if (coefficient.equals(MINUS_ONE)) {
                    sums[variable] = sums[variable].minus(weight);
                } else {
                    sums[variable] =
                            sums[variable].plus(coefficient.equals(Fr.ONE) ? weight : weight.times(coefficient));
                }
            }
        }
        return sums;
    }
}
