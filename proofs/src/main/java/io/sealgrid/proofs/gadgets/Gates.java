package io.sealgrid.proofs.gadgets;

import io.sealgrid.proofs.r1cs.Bit;
import io.sealgrid.proofs.r1cs.Register;
import io.sealgrid.proofs.r1cs.Register.Source;
import io.sealgrid.proofs.r1cs.Sum;
import io.sealgrid.proofs.r1cs.TemplateBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Logic on single bits. Constants fold away, so a gate may add no variable at all. The caller has computed the gate's
 * value for a whole word, and says where to find it.
 */
final class Gates {
    private Gates() {}

    /** A free bit: {@code (1 - v) * v = 0}. */
    static Bit allocate(TemplateBuilder template, Source value) {
        Bit bit = template.newBit(value);
        template.enforce(Sum.of(bit.not()), Sum.of(bit), new Sum());
        return bit;
    }

    /** The low bits of a register as free bits. */
    static List<Bit> allocate(TemplateBuilder template, Register value, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> allocate(template, value.bit(i)))
                .toList();
    }

    /** {@code 2x * y = x + y - v}, on the variables without their negations. */
    static Bit xor(TemplateBuilder template, Bit a, Bit b, Source value) {
        if (a.isConstant() || b.isConstant()) {
            Bit constant = a.isConstant() ? a : b;
            Bit other = a.isConstant() ? b : a;
            return constant.isTrue() ? other.not() : other;
        }
        boolean negated = a.negated() != b.negated();
        Bit x = (negated && a.negated() ? b : a).positive();
        Bit y = (negated && a.negated() ? a : b).positive();
        Bit result = template.newBit(negated ? value.not() : value);
        template.enforce(Sum.of(x).plus(x), Sum.of(y), Sum.of(x).plus(y).minus(result));
        return negated ? result.not() : result;
    }

    /** {@code x * y = v}, with a lone negated operand second. */
    static Bit and(TemplateBuilder template, Bit a, Bit b, Source value) {
        if (a.isFalse() || b.isFalse()) {
            return Bit.FALSE;
        }
        if (a.isTrue() || b.isTrue()) {
            return a.isTrue() ? b : a;
        }
        boolean swap = a.negated() && !b.negated();
        Bit result = template.newBit(value);
        template.enforce(Sum.of(swap ? b : a), Sum.of(swap ? a : b), Sum.of(result));
        return result;
    }

    /** {@code a ? b : c}, as {@code (b - c) * a = v - c}. A true selector does not fold: the trusted setup kept that row. */
    static Bit choose(TemplateBuilder template, Bit a, Bit b, Bit c, Source value) {
        if (a.isFalse()) {
            return c;
        }
        if (b.isFalse()) {
            return and(template, a.not(), c, value);
        }
        if (c.isConstant()) {
            return c.isFalse() ? and(template, a, b, value) : or(template, a.not(), b, value);
        }
        if (b.isTrue()) {
            return or(template, a, c, value);
        }
        Bit result = template.newBit(value);
        template.enforce(Sum.of(b).minus(c), Sum.of(a), Sum.of(result).minus(c));
        return result;
    }

    /** The majority, as {@code (2bc - b - c) * a = bc - v}, where {@code bc} is allocated after {@code v}. */
    static Bit majority(TemplateBuilder template, Bit a, Bit b, Bit c, Source value, Source bAndC) {
        List<Bit> operands = new ArrayList<>(List.of(a, b, c));
        if (operands.remove(Bit.FALSE)) {
            return and(template, operands.get(0), operands.get(1), value);
        }
        if (operands.remove(Bit.TRUE)) {
            return or(template, operands.get(0), operands.get(1), value);
        }
        Bit result = template.newBit(value);
        Bit both = and(template, b, c, bAndC);
        template.enforce(
                Sum.of(both).plus(both).minus(b).minus(c),
                Sum.of(a),
                Sum.of(both).minus(result));
        return result;
    }

    private static Bit or(TemplateBuilder template, Bit a, Bit b, Source value) {
        return and(template, a.not(), b.not(), value.not()).not();
    }
}
