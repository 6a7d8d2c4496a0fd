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
import java.util.stream.Stream;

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
            List<Bit> bits = lowBits(template, num, Fr.BITS);
            template.enforce(new Sum(), new Sum(), Sum.ofBinary(bits).minus(num));
            return Wires.ofBits(bits);
        }
    }

    private Numbers() {}

    /** The next value of the advice. */
    public static Num advice(CircuitBuilder circuit) {
        return circuit.call(Simple.ADVICE, Wires.NONE).num(0);
    }

    /** The next values of the advice. */
    public static List<Num> advice(CircuitBuilder circuit, int count) {
        return circuit.call(new Advice(count), Wires.NONE).nums();
    }

    /** The next public input, as an auxiliary variable that equals it. */
    public static Num input(CircuitBuilder circuit) {
        return circuit.call(Simple.EXPOSE, Wires.of(circuit.input())).num(0);
    }

    /** The next public input, as {@code count} bits. */
    public static List<Bit> inputBits(CircuitBuilder circuit, int count) {
        return bits(circuit, circuit.input(), count);
    }

    /** The bits of a variable that must have no more than {@code count}. */
    public static List<Bit> bits(CircuitBuilder circuit, Num num, int count) {
        List<Bit> bits = circuit.call(new LowBits(count), Wires.of(num)).bits();
        circuit.call(Simple.EXPOSE_BITS, new Wires(List.of(num), bits), "has more than " + count + " bits");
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

    public static Num pack(CircuitBuilder circuit, List<Bit> bits) {
        return circuit.call(Simple.PACK, Wires.ofBits(bits)).num(0);
    }

    /** All 255 bits. As in the trusted setup, nothing forces them to spell a number below r. */
    static List<Bit> unpack(CircuitBuilder circuit, Num num) {
        return circuit.call(Simple.UNPACK, Wires.of(num)).bits();
    }

    private static List<Bit> lowBits(TemplateBuilder template, Num num, int count) {
        List<Bit> bits = new ArrayList<>();
        for (Register word : template.words(num)) {
            bits.addAll(Gates.allocate(template, word, Math.min(Long.SIZE, count - bits.size())));
        }
        return bits;
    }

    private record LowBits(int count) implements Gadget {
        @Override
        public Wires define(TemplateBuilder template, Wires in) {
            return Wires.ofBits(lowBits(template, in.num(0), count));
        }
    }

    private record Advice(int count) implements Gadget {
        @Override
        public Wires define(TemplateBuilder template, Wires in) {
            return Wires.ofNums(
                    Stream.generate(template::adviceNum).limit(count).toList());
        }
    }
}
