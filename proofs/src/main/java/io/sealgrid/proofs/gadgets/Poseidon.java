package io.sealgrid.proofs.gadgets;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.r1cs.CircuitBuilder;
import io.sealgrid.proofs.r1cs.Gadget;
import io.sealgrid.proofs.r1cs.Num;
import io.sealgrid.proofs.r1cs.Sum;
import io.sealgrid.proofs.r1cs.TemplateBuilder;
import io.sealgrid.proofs.r1cs.Wires;
import java.util.List;

/** Filecoin's Poseidon hash of 2, 4, 8 or 11 field elements. */
public final class Poseidon {
    private static final long RANDOMNESS_TAG = 1L << 40;

    private Poseidon() {}

    /** The hash of a Merkle tree's node. */
    public static Num hash(CircuitBuilder circuit, List<Num> preimage) {
        int arity = preimage.size();
        return circuit.call(new PoseidonHash(arity, (1L << arity) - 1), Wires.ofNums(preimage))
                .num(0);
    }

    /** The hash from which SnapDeals draws its randomness. It differs from {@link #hash} in its domain tag alone. */
    public static Num draw(CircuitBuilder circuit, Num key, Num counter) {
        return circuit.call(new PoseidonHash(2, RANDOMNESS_TAG), Wires.of(key, counter))
                .num(0);
    }

    /**
     * In the rows, the state of a partial round is a sum over all the S-box outputs since the last full round. The witness
     * needs only the latest: each S-box input is a linear relation, which removes the oldest variable from a second copy of
     * the state. That copy never has more than {@code 2 * arity + 1} terms, which halves the work.
     */
    private record PoseidonHash(int arity, long tag) implements Gadget {
        @Override
        public Wires define(TemplateBuilder template, Wires preimage) {
            PoseidonConstants constants = new PoseidonConstants(arity);
            Sum[] state = new Sum[arity + 1];
            // The first element is the constant tag, so its first S-box needs no row.
            state[0] = Sum.of(
                    Fr.of(tag).plus(constants.keyBeforeFirstRound(0)).pow(5).plus(constants.keyAfterSBox(0, 0)));
            for (int i = 1; i <= arity; i++) {
                Sum keyed = Sum.of(preimage.num(i - 1)).plus(constants.keyBeforeFirstRound(i));
                state[i] = sBox(template, keyed, constants.keyAfterSBox(0, i));
            }
            Sum[] shortState = state;
            for (int round = 1; round < constants.rounds(); round++) {
                state = mix(constants, state);
                shortState = mix(constants, shortState);
                int sBoxes = constants.sBoxes(round);
                for (int i = 0; i < sBoxes; i++) {
                    Num input = template.define(state[i], shortState[i]);
                    Sum zero = shortState[i].minus(input);
                    for (int j = sBoxes; j <= arity; j++) {
                        shortState[j].eliminateWith(zero);
                    }
                    state[i] = sBox(template, Sum.of(input), constants.keyAfterSBox(round, i));
                    shortState[i] = state[i];
                }
            }
            return Wires.of(template.define(mix(constants, state)[1]));
        }

        /** {@code x^5 + key}. */
        private static Sum sBox(TemplateBuilder template, Sum x, Fr key) {
            Sum square = Sum.of(template.product(x, x, Fr.ZERO));
            Sum fourth = Sum.of(template.product(square, square, Fr.ZERO));
            return Sum.of(template.product(x, fourth, key));
        }

        private static Sum[] mix(PoseidonConstants constants, Sum[] state) {
            Sum[] mixed = new Sum[state.length];
            for (int i = 0; i < state.length; i++) {
                mixed[i] = new Sum();
                for (int j = 0; j < state.length; j++) {
                    mixed[i].plus(state[j], constants.matrix(i, j));
                }
            }
            return mixed;
        }
    }
}
