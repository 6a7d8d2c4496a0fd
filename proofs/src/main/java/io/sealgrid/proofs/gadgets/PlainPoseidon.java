package io.sealgrid.proofs.gadgets;

import static com.google.common.base.Preconditions.checkArgument;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.ProductSum;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * What {@link Poseidon#hash} computes, without a circuit. Thread-safe.
 *
 * <p>In a partial round all elements but the first are only multiplied by D, the matrix without its first row and
 * column, and get a multiple of the first. So they are kept as D^-r times their value after r such rounds, which makes
 * a round cost one row and one column instead of the whole matrix.
 */
public final class PlainPoseidon {
    private final PoseidonConstants constants;
    private final int width;
    private final Fr[][] matrix;

    /** By round; null for a full one. */
    private final Fr[][] rows;

    private final Fr[][] columns;

    /** Brings the state back to its plain form after the last partial round. */
    private final Fr[][] restore;

    public PlainPoseidon(int arity) {
        constants = new PoseidonConstants(arity);
        width = arity + 1;
        rows = new Fr[constants.rounds()][];
        columns = new Fr[constants.rounds()][];
        // D, with a first row and column of the identity, so that vectors keep their width.
        Fr[][] d = square(i -> vector(j -> i > 0 && j > 0 ? constants.matrix(i, j) : i == j ? Fr.ONE : Fr.ZERO));
        Fr[][] inverse = PoseidonConstants.inverse(d);
        Fr[][] power = square(i -> vector(j -> i == j ? Fr.ONE : Fr.ZERO));
        Fr[] row = vector(j -> constants.matrix(0, j));
        Fr[] column = vector(i -> constants.matrix(i, 0));
        for (int round = 0; round < constants.rounds(); round++) {
            if (constants.sBoxes(round) == 1) {
                column = PoseidonConstants.times(inverse, column);
                columns[round] = column;
                rows[round] = prepared(row);
                // D is symmetric, so a row times D is D times that row.
                row = PoseidonConstants.times(d, row);
                Arrays.setAll(power, i -> PoseidonConstants.times(d, power[i]));
            }
        }
        matrix = square(i -> prepared(vector(j -> constants.matrix(i, j))));
        restore = square(i -> prepared(power[i]));
    }

    public Fr hash(List<Fr> preimage) {
        checkArgument(preimage.size() == width - 1, "this hash takes %s elements", width - 1);
        Fr tag = Fr.of((1L << preimage.size()) - 1);
        Fr[] state = vector(i -> (i == 0 ? tag : preimage.get(i - 1)).plus(constants.keyBeforeFirstRound(i)));
        ProductSum sum = new ProductSum();
        for (int round = 0; round < constants.rounds(); round++) {
            for (int i = 0; i < constants.sBoxes(round); i++) {
                Fr square = state[i].times(state[i]);
                state[i] = square.times(square).times(state[i]).plus(constants.keyAfterSBox(round, i));
            }
            if (rows[round] == null) {
                state = times(matrix, state, sum);
                continue;
            }
            Fr first = state[0];
            state[0] = dot(rows[round], state, sum);
            for (int i = 1; i < width; i++) {
                state[i] = state[i].plus(columns[round][i].times(first));
            }
            if (rows[round + 1] == null) {
                state = times(restore, state, sum);
            }
        }
        return state[1];
    }

    private static Fr[] times(Fr[][] preparedRows, Fr[] state, ProductSum sum) {
        Fr[] product = new Fr[state.length];
        for (int i = 0; i < state.length; i++) {
            product[i] = dot(preparedRows[i], state, sum);
        }
        return product;
    }

    private static Fr dot(Fr[] preparedRow, Fr[] state, ProductSum sum) {
        for (int j = 0; j < state.length; j++) {
            sum.add(preparedRow[j], state[j]);
        }
        return sum.take();
    }

    private Fr[] prepared(Fr[] row) {
        return vector(j -> ProductSum.prepare(row[j]));
    }

    private Fr[] vector(IntFunction<Fr> element) {
        return IntStream.range(0, width).mapToObj(element).toArray(Fr[]::new);
    }

    private Fr[][] square(IntFunction<Fr[]> row) {
        return IntStream.range(0, width).mapToObj(row).toArray(Fr[][]::new);
    }
}
