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
    private Poseidon() {}

    public static Num hash(CircuitBuilder circuit, List<Num> preimage) {
        return circuit.call(new PoseidonHash(preimage.size()), Wires.ofNums(preimage))
                .num(0);
    }

    private record PoseidonHash(int arity) implements Gadget {
        @Override
        public Wires define(TemplateBuilder template, Wires preimage) {
            PoseidonConstants constants = new PoseidonConstants(arity);
            Sum[] state = new Sum[arity + 1];
            // The first element is the constant tag of a Merkle tree, so its first S-box needs no row.
            Fr tag = Fr.of((1L << arity) - 1);
            state[0] = Sum.of(tag.plus(constants.keyBeforeFirstRound(0)).pow(5).plus(constants.keyAfterSBox(0, 0)));
            for (int i = 1; i <= arity; i++) {
                Sum keyed = Sum.of(preimage.num(i - 1)).plus(constants.keyBeforeFirstRound(i));
                state[i] = sBox(template, keyed, constants.keyAfterSBox(0, i));
            }
            for (int round = 1; round < constants.rounds(); round++) {
                state = mix(constants, state);
                for (int i = 0; i < constants.sBoxes(round); i++) {
                    state[i] = sBox(template, Sum.of(template.define(state[i])), constants.keyAfterSBox(round, i));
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
