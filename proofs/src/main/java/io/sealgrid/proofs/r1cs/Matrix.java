package io.sealgrid.proofs.r1cs;

import java.util.stream.IntStream;

/** One side of a template's rows, in compressed sparse row form. */
public final class Matrix {
    private final int[] rowStarts;
    private final int[] variables;
    private final int[] coefficientIds;

    private Matrix(int[] rowStarts, int[] variables, int[] coefficientIds) {
        this.rowStarts = rowStarts;
        this.variables = variables;
        this.coefficientIds = coefficientIds;
    }

    public int rows() {
        return rowStarts.length - 1;
    }

    public int terms() {
        return variables.length;
    }

    /** Row {@code i} has the terms from {@code firstTerm(i)} up to {@code firstTerm(i + 1)}. */
    public int firstTerm(int row) {
        return rowStarts[row];
    }

    /** In the template's numbering. */
    public int variable(int term) {
        return variables[term];
    }

    /** An index into {@link Template#coefficients}. */
    public int coefficientId(int term) {
        return coefficientIds[term];
    }

    static final class Builder {
        private final IntStream.Builder rowStarts = IntStream.builder().add(0);
        private final IntStream.Builder variables = IntStream.builder();
        private final IntStream.Builder coefficientIds = IntStream.builder();
        private int terms;

        void add(int variable, int coefficientId) {
            variables.add(variable);
            coefficientIds.add(coefficientId);
            terms++;
        }

        void endRow() {
            rowStarts.add(terms);
        }

        Matrix build() {
            return new Matrix(
                    rowStarts.build().toArray(),
                    variables.build().toArray(),
                    coefficientIds.build().toArray());
        }
    }
}
