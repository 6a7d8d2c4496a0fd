package io.sealgrid.kernels.internal.affine;

import io.sealgrid.proofs.curve.Group;
import java.lang.foreign.Arena;

/**
 * Adds affine points to affine sums, many with one inversion (Montgomery's trick). An addition then costs 5 products and
 * a square, against 11 in Jacobian coordinates. For one thread.
 */
public final class BatchAdder {
    /** Makes the inversion 1% of the cost, while a batch still fits the second-level cache. */
    public static final int CAPACITY = 1024;

    private final CurveArithmetic field;
    private final int size;

    /** Additions fill the first half and subtractions the second, so that no branch on the sign is mispredicted. */
    private final long[] sums = new long[2 * CAPACITY];

    private final long[] points = new long[2 * CAPACITY];
    private final int[] queued = new int[2];

    /** For each addition, the denominator of its slope and then the product of the denominators so far. */
    private final long scratch;

    private final long inverse;
    private final long temporary;

    public BatchAdder(Group group, Arena arena) {
        field = new CurveArithmetic(group);
        size = group.coordinateBytes();
        scratch = arena.allocate(2L * size * CAPACITY, 64).address();
        inverse = arena.allocate(size, 64).address();
        temporary = arena.allocate(size, 64).address();
    }

    /**
     * Queues {@code sum += point}, or {@code sum -= point} if the sign is negative. Until the next {@link #flush}, that
     * sum must take part in no other addition.
     */
    public void add(long sum, long point, int sign) {
        if (queued[0] + queued[1] == CAPACITY) {
            flush();
        }
        int half = sign >>> 31;
        int at = half * CAPACITY + queued[half]++;
        sums[at] = sum;
        points[at] = point;
    }

    public void flush() {
        int additions = beginAll(0, 0);
        int open = beginAll(1, additions);
        if (open == 0) {
            return;
        }
        field.invert(inverse, product(open - 1));
        for (int i = open - 1; i > 0; i--) {
            field.multiply(temporary, inverse, product(i - 1));
            field.multiply(inverse, inverse, denominator(i));
            complete(sums[i], points[i], i >= additions, temporary);
        }
        complete(sums[0], points[0], additions == 0, inverse);
    }

    /** Empties one half of the queue. Those that need a slope move to the front, from {@code firstSlot} on. */
    private int beginAll(int half, int firstSlot) {
        int from = half * CAPACITY;
        int to = from + queued[half];
        queued[half] = 0;
        prefetch(from, to);
        int slot = firstSlot;
        for (int i = from; i < to; i++) {
            if (begin(sums[i], points[i], half == 1, denominator(slot))) {
                if (slot == 0) {
                    RawMemory.copy(product(0), denominator(0), size);
                } else {
                    field.multiply(product(slot), product(slot - 1), denominator(slot));
                }
                sums[slot] = sums[i];
                points[slot++] = points[i];
            }
        }
        return slot;
    }

    /** Java has no prefetch instruction, but the cache misses of a loop that only loads overlap just as well. */
    private void prefetch(int from, int to) {
        int last = 2 * size - Long.BYTES;
        long loaded = 0;
        for (int i = from; i < to; i++) {
            loaded += RawMemory.get(points[i]) + RawMemory.get(points[i] + last);
            loaded += RawMemory.get(sums[i]) + RawMemory.get(sums[i] + last);
        }
        RawMemory.set(temporary, loaded); // Keeps the JIT from dropping the loads.
    }

    /** Leaves the numerator of the slope in the sum's y. Returns false if the addition needed no slope, and is done. */
    private boolean begin(long sum, long point, boolean negative, long denominator) {
        // One limb nearly always shows that the points are distinct and not the identity.
        long sumLimb = RawMemory.get(sum);
        long pointLimb = RawMemory.get(point);
        if (sumLimb == pointLimb || sumLimb == 0 || pointLimb == 0) {
            if (RawMemory.isZero(point, 2 * size)) {
                return false;
            }
            field.negateIf(temporary, point + size, negative ? 1 : 0);
            if (RawMemory.isZero(sum, 2 * size)) {
                RawMemory.copy(sum, point, size);
                RawMemory.copy(sum + size, temporary, size);
                return false;
            }
            if (RawMemory.equal(sum, point, size)) {
                return beginWithSameX(sum, temporary, denominator);
            }
        }
        field.subtract(denominator, sum, point);
        subtractY(sum + size, sum + size, point, negative);
        return true;
    }

    private boolean beginWithSameX(long sum, long otherY, long denominator) {
        if (!RawMemory.equal(sum + size, otherY, size)) {
            RawMemory.clear(sum, 2 * size);
            return false;
        }
        // The tangent: 3 x^2 / 2 y.
        field.add(denominator, otherY, otherY);
        field.square(sum + size, sum);
        field.triple(sum + size, sum + size);
        return true;
    }

    /** x = slope^2 - x_sum - x_point, and y = slope (x_point - x) - y_point. */
    private void complete(long sum, long point, boolean negative, long inverseDenominator) {
        long slope = sum + size;
        field.multiply(slope, slope, inverseDenominator);
        field.add(sum, sum, point);
        field.square(temporary, slope);
        field.subtract(sum, temporary, sum);
        field.subtract(temporary, point, sum);
        field.multiply(temporary, temporary, slope);
        subtractY(sum + size, temporary, point, negative);
    }

    private void subtractY(long difference, long from, long point, boolean negative) {
        if (negative) {
            field.add(difference, from, point + size);
        } else {
            field.subtract(difference, from, point + size);
        }
    }

    private long denominator(int slot) {
        return scratch + 2L * size * slot;
    }

    private long product(int slot) {
        return denominator(slot) + size;
    }
}
