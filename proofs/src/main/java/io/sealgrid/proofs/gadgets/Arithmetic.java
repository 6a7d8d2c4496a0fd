package io.sealgrid.proofs.gadgets;

import static com.google.common.base.Preconditions.checkArgument;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.r1cs.Bit;
import io.sealgrid.proofs.r1cs.CircuitBuilder;
import io.sealgrid.proofs.r1cs.Gadget;
import io.sealgrid.proofs.r1cs.Num;
import io.sealgrid.proofs.r1cs.Sum;
import io.sealgrid.proofs.r1cs.TemplateBuilder;
import io.sealgrid.proofs.r1cs.Wires;
import java.util.ArrayList;
import java.util.List;

/** Gadgets that compute one field element from others. */
public final class Arithmetic {
    private enum Operation implements Gadget {
        SUM,
        PRODUCT,
        SELECT;

        @Override
        public Wires define(TemplateBuilder template, Wires in) {
            return Wires.of(
                    switch (this) {
                        case SUM -> {
                            Sum total = new Sum();
                            in.nums().forEach(total::plus);
                            yield template.define(total);
                        }
                        case PRODUCT -> {
                            Sum right = in.bits().isEmpty()
                                    ? Sum.of(in.num(1))
                                    : Sum.of(in.bits().getFirst());
                            yield template.product(Sum.of(in.num(0)), right, Fr.ZERO);
                        }
                        case SELECT -> select(template, in);
                    });
        }

        /** Each bit, from the top, keeps one half of the candidates. */
        private static Num select(TemplateBuilder template, Wires in) {
            List<Num> candidates = in.nums();
            for (Bit bit : in.bits().reversed()) {
                int half = candidates.size() / 2;
                List<Num> kept = new ArrayList<>();
                for (int i = 0; i < half; i++) {
                    kept.add(template.pick(bit, candidates.get(half + i), candidates.get(i)));
                }
                candidates = kept;
            }
            return candidates.getFirst();
        }
    }

    private record Affine(long factor, long offset) implements Gadget {
        @Override
        public Wires define(TemplateBuilder template, Wires in) {
            return Wires.of(template.define(Sum.of(Fr.of(offset)).plus(Sum.of(in.num(0)), Fr.of(factor))));
        }
    }

    private Arithmetic() {}

    public static Num sum(CircuitBuilder circuit, List<Num> terms) {
        return circuit.call(Operation.SUM, Wires.ofNums(terms)).num(0);
    }

    public static Num times(CircuitBuilder circuit, Num left, Num right) {
        return circuit.call(Operation.PRODUCT, Wires.of(left, right)).num(0);
    }

    public static Num times(CircuitBuilder circuit, Num left, Bit right) {
        return circuit.call(Operation.PRODUCT, new Wires(List.of(left), List.of(right)))
                .num(0);
    }

    /** {@code num * factor + offset}. */
    public static Num affine(CircuitBuilder circuit, Num num, long factor, long offset) {
        return circuit.call(new Affine(factor, offset), Wires.of(num)).num(0);
    }

    /** The candidate whose place the bits spell, least significant first. */
    public static Num select(CircuitBuilder circuit, List<Num> candidates, List<Bit> place) {
        checkArgument(candidates.size() == 1 << place.size(), "every place needs a candidate");
        return circuit.call(Operation.SELECT, new Wires(candidates, place)).num(0);
    }
}
