package io.sealgrid.kernels.internal.affine;

import io.sealgrid.proofs.curve.Group;
import java.lang.foreign.Arena;
import java.util.Arrays;

/**
 * A {@link BatchAdder} for G1 that takes any number of points for the same sum. It sorts them by their sums, and adds
 * those of one sum in pairs, so that even a single long sum fills the batches. For one thread.
 */
public final class ScatterAdder implements AutoCloseable {
    private static final int LOG2_CAPACITY = 13;
    private static final int CAPACITY = 1 << LOG2_CAPACITY;
    private static final int POINT_BYTES = Group.G1.affineBytes();

    private final Arena arena = Arena.ofConfined();
    private final BatchAdder adder = new BatchAdder(Group.G1, arena);

    /** Each pair makes the queue shorter by one, so there are fewer pairs than places. */
    private final long pairs = arena.allocate((long) CAPACITY * POINT_BYTES, 64).address();

    /** The address of a sum, which has at most 48 bits, and below it the place of its point and sign. */
    private final long[] queue = new long[CAPACITY];

    private final long[] points = new long[CAPACITY];
    private final int[] signs = new int[CAPACITY];
    private int queued;

    /** Queues {@code sum += sign * point}, for a sign of 1 or -1. The point must not change until the next flush. */
    public void add(long sum, long point, int sign) {
        if (queued == CAPACITY) {
            flush();
        }
        queue[queued] = sum << LOG2_CAPACITY | queued;
        points[queued] = point;
        signs[queued++] = sign;
    }

    public void flush() {
        Arrays.sort(queue, 0, queued);
        long pair = pairs;
        while (queued > 0) {
            int left = 0;
            long previous = 0;
            for (int i = 0; i < queued; i++) {
                long sum = sumOf(i);
                int place = placeOf(i);
                if (sum != previous) {
                    adder.add(sum, points[place], signs[place]);
                    previous = sum;
                    continue;
                }
                queue[left++] = queue[i];
                if (i + 1 < queued && sumOf(i + 1) == sum) {
                    int next = placeOf(++i);
                    RawMemory.copy(pair, points[place], POINT_BYTES);
                    adder.add(pair, points[next], signs[place] * signs[next]);
                    points[place] = pair;
                    pair += POINT_BYTES;
                }
            }
            adder.flush();
            queued = left;
        }
    }

    /** Drops what has not been flushed. */
    @Override
    public void close() {
        arena.close();
    }

    private long sumOf(int entry) {
        return queue[entry] >>> LOG2_CAPACITY;
    }

    private int placeOf(int entry) {
        return (int) queue[entry] & (CAPACITY - 1);
    }
}
