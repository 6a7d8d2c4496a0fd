package io.sealgrid.proofs.gadgets;

import io.sealgrid.proofs.field.Fr;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The constants of Filecoin's Poseidon for one width, in the form that its circuit has: every round's keys are pulled
 * back through the matrix, to be added to the S-box outputs of the round before.
 */
final class PoseidonConstants {
    private static final int FULL_ROUNDS = 8;

    private final int width;
    private final int partialRounds;
    private final Fr[][] matrix;
    private final Fr[][] keys;

    PoseidonConstants(int arity) {
        width = arity + 1;
        partialRounds = switch (arity) {
            case 2 -> 55;
            case 4 -> 56;
            case 8, 11 -> 57;
            default -> throw new IllegalArgumentException("Filecoin has no Poseidon of arity " + arity);
        };
        matrix = new Fr[width][width];
        keys = new Fr[rounds() + 1][width];
        for (int i = 0; i < width; i++) {
            for (int j = 0; j < width; j++) {
                matrix[i][j] = Fr.of(i + j + width).inverse();
            }
        }
        GrainStream grain = new GrainStream(width, FULL_ROUNDS, partialRounds);
        for (int round = 0; round < rounds(); round++) {
            Arrays.setAll(keys[round], _ -> grain.next());
        }
        Arrays.fill(keys[rounds()], Fr.ZERO);

        // A partial round has no S-box for the other elements, so their keys travel on to the round before.
        Fr[][] inverse = inverse(matrix);
        for (int round = rounds() - 2; round >= 0; round--) {
            keys[round + 1] = times(inverse, keys[round + 1]);
            for (int i = sBoxes(round); i < width; i++) {
                keys[round][i] = keys[round][i].plus(keys[round + 1][i]);
            }
        }
    }

    int rounds() {
        return FULL_ROUNDS + partialRounds;
    }

    /** How many elements, from the first, pass an S-box in this round. */
    int sBoxes(int round) {
        return round < FULL_ROUNDS / 2 || round >= FULL_ROUNDS / 2 + partialRounds ? width : 1;
    }

    /** The Cauchy matrix {@code 1 / (i + j + width)}. */
    Fr matrix(int row, int column) {
        return matrix[row][column];
    }

    Fr keyBeforeFirstRound(int element) {
        return keys[0][element];
    }

    Fr keyAfterSBox(int round, int element) {
        return keys[round + 1][element];
    }

    static Fr[] times(Fr[][] matrix, Fr[] vector) {
        return Arrays.stream(matrix)
                .map(row -> IntStream.range(0, row.length)
                        .mapToObj(j -> row[j].times(vector[j]))
                        .reduce(Fr.ZERO, Fr::plus))
                .toArray(Fr[]::new);
    }

    /** Gauss-Jordan elimination in place. Every minor of a Cauchy matrix is invertible, so no pivot is zero. */
    static Fr[][] inverse(Fr[][] matrix) {
        Fr[][] rows = Arrays.stream(matrix).map(Fr[]::clone).toArray(Fr[][]::new);
        for (int p = 0; p < rows.length; p++) {
            Fr[] pivotRow = rows[p];
            Fr scale = pivotRow[p].inverse();
            pivotRow[p] = Fr.ONE;
            Arrays.setAll(pivotRow, j -> pivotRow[j].times(scale));
            for (int i = 0; i < rows.length; i++) {
                if (i != p) {
                    Fr[] row = rows[i];
                    Fr factor = row[p];
                    row[p] = Fr.ZERO;
                    Arrays.setAll(row, j -> row[j].minus(pivotRow[j].times(factor)));
                }
            }
        }
        return rows;
    }
}
