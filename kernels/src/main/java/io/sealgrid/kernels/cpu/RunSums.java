package io.sealgrid.kernels.cpu;

import io.sealgrid.proofs.curve.Group;
import java.lang.foreign.Arena;

/**
 * Takes a stream of affine points with keys, and sums each run of equal keys as a tree of batched additions. Bucket
 * sums, masked sums and table look-ups all have this shape, and its speed does not depend on how the keys are spread.
 * For one thread.
 */
final class RunSums {
    /** Enough to make the inversions cheap, and few enough to stay in the second-level cache. */
    private static final int CAPACITY = 2048;

    /** Gets the sums in order. Sums that are the identity are left out, and a run may come in several parts. */
    @FunctionalInterface
    interface Sink {
        void accept(int key, long affinePoint);
    }

    private final CurveArithmetic field;
    private final BatchAdder adder;
    private final Sink sink;
    private final int coordinateBytes;
    private final long copies;
    private final int[] keys = new int[CAPACITY];
    private final long[] points = new long[CAPACITY];
    private final byte[] negated = new byte[CAPACITY];
    private int count;

    RunSums(Group group, Arena arena, Sink sink) {
        field = new CurveArithmetic(group);
        adder = new BatchAdder(group, CAPACITY / 2, arena);
        this.sink = sink;
        coordinateBytes = group.coordinateBytes();
        copies = arena.allocate((long) CAPACITY * group.affineBytes(), 64).address();
    }

    /** Makes sure that the next so many points are not split into parts. */
    void keepTogether(int length) {
        if (count + length > CAPACITY) {
            flush();
        }
    }

    /** The point is read later, by {@link #flush} at the latest. It counts as its opposite if the sign is negative. */
    void add(int key, long affinePoint, int sign) {
        keepTogether(1);
        keys[count] = key;
        points[count] = affinePoint;
        negated[count++] = (byte) (sign >>> 31);
    }

    void flush() {
        gather();
        for (int before = -1; count != before; ) {
            before = count;
            addNeighbours();
        }
        for (int i = 0; i < count; i++) {
            sink.accept(keys[i], points[i]);
        }
        count = 0;
    }

    private void gather() {
        int pointBytes = 2 * coordinateBytes;
        prefetch(pointBytes);
        int kept = 0;
        for (int i = 0; i < count; i++) {
            long copy = copies + (long) i * pointBytes;
            if (!RawMemory.isZero(points[i], pointBytes)) {
                RawMemory.copy(copy, points[i], pointBytes);
                field.negateIf(copy + coordinateBytes, copy + coordinateBytes, negated[i]);
                keys[kept] = keys[i];
                points[kept++] = copy;
            }
        }
        count = kept;
    }

    /** Java has no prefetch instruction, but the cache misses of a loop that only loads overlap just as well. */
    private void prefetch(int pointBytes) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += RawMemory.get(points[i]) + RawMemory.get(points[i] + pointBytes - Long.BYTES);
        }
        RawMemory.set(copies, sum); // Keeps the JIT from dropping the loads.
    }

    private void addNeighbours() {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            if (i + 1 < count && keys[i] == keys[i + 1]) {
                i++;
                if (!adder.plan(points[i - 1], points[i])) {
                    continue;
                }
            }
            keys[kept] = keys[i];
            points[kept++] = points[i];
        }
        count = kept;
        adder.finish();
    }
}
