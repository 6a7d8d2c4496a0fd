package io.sealgrid.kernels.cpu;

import io.sealgrid.proofs.curve.Group;
import java.lang.foreign.Arena;

/**
 * Adds many pairs of affine points with one inversion (Montgomery's trick), which makes an addition cost 5 products and
 * a square, against 11 in Jacobian coordinates. For one thread.
 */
final class BatchAdder {
    private final CurveArithmetic field;
    private final int size;
    private final long[] firsts;
    private final long[] seconds;
    /** For each pair, the denominator of its slope and then the product of the denominators so far. */
    private final long denominators;

    private final long inverse;
    private final long temporary;
    private int pairs;

    BatchAdder(Group group, int maxPairs, Arena arena) {
        field = new CurveArithmetic(group);
        size = group.coordinateBytes();
        firsts = new long[maxPairs];
        seconds = new long[maxPairs];
        denominators = arena.allocate(2L * size * maxPairs, 64).address();
        inverse = arena.allocate(size, 64).address();
        temporary = arena.allocate(size, 64).address();
    }

    /**
     * Plans {@code q += p} for two points that are not the identity and are in no other pair. Until {@link #finish}, the
     * y of q holds the numerator of the slope.
     *
     * @return false, with nothing planned, if the sum is the identity
     */
    boolean plan(long p, long q) {
        long denominator = denominator(pairs);
        if (!RawMemory.equal(p, q, size)) {
            field.subtract(denominator, q, p);
            field.subtract(q + size, q + size, p + size);
        } else if (RawMemory.equal(p + size, q + size, size)) {
            // The tangent: 3 x^2 / 2 y.
            field.add(denominator, p + size, p + size);
            field.square(q + size, p);
            field.triple(q + size, q + size);
        } else {
            return false;
        }
        if (pairs == 0) {
            RawMemory.copy(denominator + size, denominator, size);
        } else {
            field.multiply(denominator + size, denominator - size, denominator);
        }
        firsts[pairs] = p;
        seconds[pairs++] = q;
        return true;
    }

    void finish() {
        if (pairs == 0) {
            return;
        }
        field.invert(inverse, denominator(pairs - 1) + size);
        for (int i = pairs - 1; i > 0; i--) {
            long denominator = denominator(i);
            field.multiply(temporary, inverse, denominator - size);
            field.multiply(inverse, inverse, denominator);
            complete(firsts[i], seconds[i], temporary);
        }
        complete(firsts[0], seconds[0], inverse);
        pairs = 0;
    }

    /** x = slope^2 - x_p - x_q and y = slope (x_p - x) - y_p. */
    private void complete(long p, long q, long inverseDenominator) {
        long slope = q + size;
        field.multiply(slope, slope, inverseDenominator);
        field.add(q, q, p);
        field.square(temporary, slope);
        field.subtract(q, temporary, q);
        field.subtract(temporary, p, q);
        field.multiply(temporary, temporary, slope);
        field.subtract(q + size, temporary, p + size);
    }

    private long denominator(int pair) {
        return denominators + 2L * size * pair;
    }
}
