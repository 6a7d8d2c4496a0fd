package io.sealgrid.proofs.gadgets;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.r1cs.Bit;
import io.sealgrid.proofs.r1cs.CircuitBuilder;
import io.sealgrid.proofs.r1cs.Gadget;
import io.sealgrid.proofs.r1cs.Num;
import io.sealgrid.proofs.r1cs.Register;
import io.sealgrid.proofs.r1cs.Sum;
import io.sealgrid.proofs.r1cs.TemplateBuilder;
import io.sealgrid.proofs.r1cs.Wires;
import java.util.ArrayList;
import java.util.List;

/** Small gadgets on field elements. Bits come least significant first. */
public final class Numbers {
    private enum Simple implements Gadget {
        ADVICE,
        ADD,
        EQUAL,
        EXPOSE,
        EXPOSE_BITS,
        PACK,
        UNPACK;

        @Override
        public Wires define(TemplateBuilder template, Wires in) {
            return switch (this) {
                case ADVICE -> Wires.of(template.adviceNum());
                case ADD -> Wires.of(template.define(Sum.of(in.num(0)).plus(in.num(1))));
                case EQUAL -> equal(template, Sum.of(in.num(0)), in.num(1));
                case EXPOSE -> {
                    Num copy = template.copy(in.num(0));
                    template.enforce(Sum.of(in.num(0)), Sum.of(Num.ONE), Sum.of(copy));
                    yield Wires.of(copy);
                }
                case EXPOSE_BITS -> equal(template, Sum.ofBinary(in.bits()), in.num(0));
                case PACK -> Wires.of(template.define(Sum.ofBinary(in.bits())));
                case UNPACK -> unpack(template, in.num(0));
            };
        }

        private static Wires equal(TemplateBuilder template, Sum left, Num right) {
            template.requireEqual(left, Sum.of(right));
            return Wires.NONE;
        }

        private static Wires unpack(TemplateBuilder template, Num num) {
            List<Bit> bits = new ArrayList<>();
            for (Register word : template.words(num)) {
                bits.addAll(Gates.allocate(template, word, Math.min(Long.SIZE, Fr.BITS - bits.size())));
            }
            template.enforce(new Sum(), new Sum(), Sum.ofBinary(bits).minus(num));
            return Wires.ofBits(bits);
        }
    }

    private Numbers() {}

    /** The next value of the advice. */
    public static Num advice(CircuitBuilder circuit) {
        return circuit.call(Simple.ADVICE, Wires.NONE).num(0);
    }

    /** The next public input, as an auxiliary variable that equals it. */
    public static Num input(CircuitBuilder circuit) {
        return circuit.call(Simple.EXPOSE, Wires.of(circuit.input())).num(0);
    }

    /** The next public input, as {@code count} bits, at most 64. */
    public static List<Bit> inputBits(CircuitBuilder circuit, int count) {
        Num input = circuit.input();
        List<Bit> bits = circuit.call(new LowBits(count), Wires.of(input)).bits();
        circuit.call(Simple.EXPOSE_BITS, new Wires(List.of(input), bits), "has more than " + count + " bits");
        return bits;
    }

    /** Requires the bits to spell the next public input. */
    public static void requireInput(CircuitBuilder circuit, List<Bit> bits, String complaint) {
        circuit.call(Simple.EXPOSE_BITS, new Wires(List.of(circuit.input()), bits), complaint);
    }

    public static void requireEqual(CircuitBuilder circuit, Num left, Num right, String complaint) {
        circuit.call(Simple.EQUAL, Wires.of(left, right), complaint);
    }

    public static Num add(CircuitBuilder circuit, Num left, Num right) {
        return circuit.call(Simple.ADD, Wires.of(left, right)).num(0);
    }

    static Num pack(CircuitBuilder circuit, List<Bit> bits) {
        return circuit.call(Simple.PACK, Wires.ofBits(bits)).num(0);
    }

    /** All 255 bits. As in the trusted setup, nothing forces them to spell a number below r. */
    static List<Bit> unpack(CircuitBuilder circuit, Num num) {
        return circuit.call(Simple.UNPACK, Wires.of(num)).bits();
    }

    private record LowBits(int count) implements Gadget {
        @Override
        public Wires define(TemplateBuilder template, Wires in) {
            return Wires.ofBits(
                    Gates.allocate(template, template.words(in.num(0)).getFirst(), count));
        }
    }
}
