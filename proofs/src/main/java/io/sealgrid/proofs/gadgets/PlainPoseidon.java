package io.sealgrid.proofs.gadgets;

import static com.google.common.base.Preconditions.checkArgument;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.ProductSum;
import java.util.List;

/** What {@link Poseidon#hash} computes, without a circuit. Thread-safe. */
public final class PlainPoseidon {
    private final PoseidonConstants constants;
    private final Fr[][] preparedMatrix;

    public PlainPoseidon(int arity) {
        constants = new PoseidonConstants(arity);
        preparedMatrix = new Fr[arity + 1][arity + 1];
        for (int i = 0; i <= arity; i++) {
            for (int j = 0; j <= arity; j++) {
                preparedMatrix[i][j] = ProductSum.prepare(constants.matrix(i, j));
            }
        }
    }

    public Fr hash(List<Fr> preimage) {
        int width = preparedMatrix.length;
        checkArgument(preimage.size() == width - 1, "this hash takes %s elements", width - 1);
        Fr[] state = new Fr[width];
        for (int i = 0; i < width; i++) {
            Fr element = i == 0 ? Fr.of((1L << preimage.size()) - 1) : preimage.get(i - 1);
            state[i] = element.plus(constants.keyBeforeFirstRound(i));
        }
        ProductSum sum = new ProductSum();
        for (int round = 0; round < constants.rounds(); round++) {
            for (int i = 0; i < constants.sBoxes(round); i++) {
                Fr square = state[i].times(state[i]);
                state[i] = square.times(square).times(state[i]).plus(constants.keyAfterSBox(round, i));
            }
            state = mix(state, sum);
        }
        return state[1];
    }

    private Fr[] mix(Fr[] state, ProductSum sum) {
        Fr[] mixed = new Fr[state.length];
        for (int i = 0; i < state.length; i++) {
            for (int j = 0; j < state.length; j++) {
                sum.add(preparedMatrix[i][j], state[j]);
            }
            mixed[i] = sum.take();
        }
        return mixed;
    }
}
