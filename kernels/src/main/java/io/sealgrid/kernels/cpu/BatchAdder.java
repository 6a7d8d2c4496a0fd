package io.sealgrid.kernels.cpu;

import io.sealgrid.proofs.curve.Group;
import java.lang.foreign.Arena;

/**
 * Adds affine points to affine sums, many with one inversion (Montgomery's trick). An addition then costs 5 products and
 * a square, against 11 in Jacobian coordinates. For one thread.
 */
final class BatchAdder {
    /** Makes the inversion 2% of the cost, while a batch still fits the second-level cache. */
    static final int CAPACITY = 512;

    private final CurveArithmetic field;
    private final int size;
    private final long[] sums = new long[CAPACITY];
    private final long[] points = new long[CAPACITY];
    private final int[] negated = new int[CAPACITY];

    /** For each addition: the denominator of its slope, the product of the denominators so far, the point's signed y. */
    private final long scratch;

    private final long inverse;
    private final long temporary;
    private int queued;

    BatchAdder(Group group, Arena arena) {
        field = new CurveArithmetic(group);
        size = group.coordinateBytes();
        scratch = arena.allocate(3L * size * CAPACITY, 64).address();
        inverse = arena.allocate(size, 64).address();
        temporary = arena.allocate(size, 64).address();
    }

    /**
     * Queues {@code sum += point}, or {@code sum -= point} if the sign is negative. Until the next {@link #flush}, that
     * sum must take part in no other addition.
     */
    void add(long sum, long point, int sign) {
        if (queued == CAPACITY) {
            flush();
        }
        sums[queued] = sum;
        points[queued] = point;
        negated[queued++] = sign >>> 31;
    }

    void flush() {
        prefetch();
        int open = 0;
        for (int i = 0; i < queued; i++) {
            if (begin(sums[i], points[i], negated[i], open)) {
                sums[open] = sums[i];
                points[open++] = points[i];
            }
        }
        queued = 0;
        if (open == 0) {
            return;
        }
        field.invert(inverse, product(open - 1));
        for (int i = open - 1; i > 0; i--) {
            field.multiply(temporary, inverse, product(i - 1));
            field.multiply(inverse, inverse, denominator(i));
            complete(i, temporary);
        }
        complete(0, inverse);
    }

    /** Java has no prefetch instruction, but the cache misses of a loop that only loads overlap just as well. */
    private void prefetch() {
        int last = 2 * size - Long.BYTES;
        long loaded = 0;
        for (int i = 0; i < queued; i++) {
            loaded += RawMemory.get(points[i]) + RawMemory.get(points[i] + last);
            loaded += RawMemory.get(sums[i]) + RawMemory.get(sums[i] + last);
        }
        RawMemory.set(temporary, loaded); // Keeps the JIT from dropping the loads.
    }

    /** Leaves the numerator of the slope in the sum's y. Returns false if the addition needed no slope, and is done. */
    private boolean begin(long sum, long point, int negate, int slot) {
        field.negateIf(signedY(slot), point + size, negate);
        // One limb nearly always shows that the points are distinct and not the identity.
        long sumLimb = RawMemory.get(sum);
        long pointLimb = RawMemory.get(point);
        if (sumLimb != pointLimb && sumLimb != 0 && pointLimb != 0) {
            beginChord(sum, point, slot);
        } else if (!beginAnyCase(sum, point, slot)) {
            return false;
        }
        if (slot == 0) {
            RawMemory.copy(product(0), denominator(0), size);
        } else {
            field.multiply(product(slot), product(slot - 1), denominator(slot));
        }
        return true;
    }

    private void beginChord(long sum, long point, int slot) {
        field.subtract(denominator(slot), sum, point);
        field.subtract(sum + size, sum + size, signedY(slot));
    }

    private boolean beginAnyCase(long sum, long point, int slot) {
        long y = signedY(slot);
        if (RawMemory.isZero(point, 2 * size)) {
            return false;
        }
        if (RawMemory.isZero(sum, 2 * size)) {
            RawMemory.copy(sum, point, size);
            RawMemory.copy(sum + size, y, size);
            return false;
        }
        if (!RawMemory.equal(sum, point, size)) {
            beginChord(sum, point, slot);
            return true;
        }
        if (!RawMemory.equal(sum + size, y, size)) {
            RawMemory.clear(sum, 2 * size);
            return false;
        }
        // The tangent: 3 x^2 / 2 y.
        field.add(denominator(slot), y, y);
        field.square(sum + size, point);
        field.triple(sum + size, sum + size);
        return true;
    }

    /** x = slope^2 - x_sum - x_point, and y = slope (x_point - x) - y_point. */
    private void complete(int slot, long inverseDenominator) {
        long x = sums[slot];
        long slope = x + size;
        long point = points[slot];
        field.multiply(slope, slope, inverseDenominator);
        field.add(x, x, point);
        field.square(temporary, slope);
        field.subtract(x, temporary, x);
        field.subtract(temporary, point, x);
        field.multiply(temporary, temporary, slope);
        field.subtract(x + size, temporary, signedY(slot));
    }

    private long denominator(int slot) {
        return scratch + 3L * size * slot;
    }

    private long product(int slot) {
        return denominator(slot) + size;
    }

    private long signedY(int slot) {
        return product(slot) + size;
    }
}
