package io.sealgrid.kernels.internal.derive;

import io.sealgrid.kernels.internal.affine.ScatterAdder;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.r1cs.Matrix;
import io.sealgrid.proofs.r1cs.Side;
import io.sealgrid.proofs.r1cs.Template;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** One side of a template, by columns. A term is <em>scaled</em> if its coefficient is neither 1 nor -1. */
final class ColumnLists {
    private static final long POINT_BYTES = Group.G1.affineBytes();
    private static final Fr MINUS_ONE = Fr.ONE.negate();

    private final int[] columnStarts;

    /** For each term its row or, if it is scaled, its place among the scaled ones. */
    private final int[] sources;

    /** Zero for a scaled term. */
    private final byte[] signs;

    private final int[] scaledRows;
    private final Fr[] scales;

    ColumnLists(Template template, Side side) {
        Matrix matrix = template.matrix(side);
        List<Fr> coefficients = template.coefficients();
        columnStarts = new int[template.variables() + 1];
        IntStream.range(0, matrix.terms()).forEach(term -> columnStarts[matrix.variable(term) + 1]++);
        Arrays.parallelPrefix(columnStarts, Integer::sum);
        sources = new int[matrix.terms()];
        signs = new byte[matrix.terms()];
        int[] rows = new int[matrix.terms()];
        Fr[] factors = new Fr[matrix.terms()];
        int[] next = columnStarts.clone();
        int scaled = 0;
        for (int row = 0; row < matrix.rows(); row++) {
            for (int term = matrix.firstTerm(row); term < matrix.firstTerm(row + 1); term++) {
                Fr coefficient = coefficients.get(matrix.coefficientId(term));
                int at = next[matrix.variable(term)]++;
                if (coefficient.equals(Fr.ONE) || coefficient.equals(MINUS_ONE)) {
                    sources[at] = row;
                    signs[at] = (byte) (coefficient.equals(Fr.ONE) ? 1 : -1);
                } else {
                    rows[scaled] = row;
                    factors[scaled] = coefficient;
                    sources[at] = scaled++;
                }
            }
        }
        scaledRows = Arrays.copyOf(rows, scaled);
        scales = Arrays.copyOf(factors, scaled);
    }

    int scaledTerms() {
        return scales.length;
    }

    /** Copies out each scaled term's point and coefficient. */
    void gatherScaled(MemorySegment rowPoints, MemorySegment points, MemorySegment scalars) {
        for (int i = 0; i < scales.length; i++) {
            MemorySegment.copy(rowPoints, scaledRows[i] * POINT_BYTES, points, i * POINT_BYTES, POINT_BYTES);
            scales[i].write(scalars, i);
        }
    }

    /** Adds a variable's terms to a sum, given the addresses of an instance's row points and scaled products. */
    void addColumn(int variable, long sum, long rowPoints, long products, ScatterAdder adder) {
        for (int term = columnStarts[variable]; term < columnStarts[variable + 1]; term++) {
            if (signs[term] == 0) {
                adder.add(sum, products + sources[term] * POINT_BYTES, 1);
            } else {
                adder.add(sum, rowPoints + sources[term] * POINT_BYTES, signs[term]);
            }
        }
    }
}
