package io.sealgrid.proofs.r1cs;

import java.util.List;
import java.util.stream.IntStream;

/** A variable that is 0 or 1, or its complement. Variable 0 is the constant one, which gives the two constants. */
public record Bit(int variable, boolean negated) {
    public static final Bit TRUE = new Bit(0, false);
    public static final Bit FALSE = new Bit(0, true);

    public static Bit of(boolean constant) {
        return constant ? TRUE : FALSE;
    }

    /** The low bits of a constant, least significant first. */
    public static List<Bit> of(long constant, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> of((constant >>> i & 1) != 0))
                .toList();
    }

    public Bit not() {
        return new Bit(variable, !negated);
    }

    /** The variable itself, without its negation. */
    public Bit positive() {
        return new Bit(variable, false);
    }

    public boolean isConstant() {
        return variable == 0;
    }

    public boolean isTrue() {
        return isConstant() && !negated;
    }

    public boolean isFalse() {
        return isConstant() && negated;
    }
}
