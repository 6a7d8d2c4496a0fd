package io.sealgrid.proofs.r1cs;

import static java.util.Objects.requireNonNull;

import io.sealgrid.proofs.field.Fr;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A linear combination of a template's variables. Every {@code plus} and {@code minus} changes it in place. */
public final class Sum {
    private static final Fr MINUS_ONE = Fr.of(-1);

    private final NavigableMap<Integer, Fr> terms = new TreeMap<>();

    public static Sum of(Num num) {
        return new Sum().plus(num);
    }

    public static Sum of(Bit bit) {
        return new Sum().plus(bit);
    }

    public static Sum of(Fr constant) {
        return new Sum().plus(constant);
    }

    /** The number that the bits spell, least significant first. */
    public static Sum ofBinary(List<Bit> bits) {
        return new Sum().plusBinary(bits, Fr.ONE);
    }

    public Sum plus(Fr constant) {
        return add(Num.ONE.variable(), constant);
    }

    public Sum plus(Num num) {
        return add(num.variable(), Fr.ONE);
    }

    public Sum minus(Num num) {
        return add(num.variable(), MINUS_ONE);
    }

    public Sum plus(Bit bit) {
        return plus(bit, Fr.ONE);
    }

    public Sum minus(Bit bit) {
        return plus(bit, MINUS_ONE);
    }

    public Sum plus(Sum other, Fr factor) {
        other.terms.forEach((variable, coefficient) -> add(variable, coefficient.times(factor)));
        return this;
    }

    /** Adds {@code factor} times the number that the bits spell. */
    public Sum plusBinary(List<Bit> bits, Fr factor) {
        Fr weight = factor;
        for (Bit bit : bits) {
            plus(bit, weight);
            weight = weight.plus(weight);
        }
        return this;
    }

    /** Adds the multiple of a sum that is known to be zero which cancels that sum's first variable. */
    public Sum eliminateWith(Sum zero) {
        Map.Entry<Integer, Fr> first = requireNonNull(zero.terms.higherEntry(Num.ONE.variable()));
        Fr own = terms.getOrDefault(first.getKey(), Fr.ZERO);
        return plus(zero, own.times(first.getValue().inverse()).negate());
    }

    /** Coefficients by variable, none of them zero. */
    Map<Integer, Fr> terms() {
        return terms;
    }

    private Sum plus(Bit bit, Fr coefficient) {
        return bit.negated()
                ? plus(coefficient).add(bit.variable(), coefficient.negate())
                : add(bit.variable(), coefficient);
    }

    private Sum add(int variable, Fr coefficient) {
        if (terms.merge(variable, coefficient, Fr::plus).isZero()) {
            terms.remove(variable);
        }
        return this;
    }
}
