package io.sealgrid.kernels.cpu;

import static com.google.common.base.Preconditions.checkArgument;

import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.host.MemoryBlock;
import io.sealgrid.proofs.host.Workers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Multi-scalar multiplication by Pippenger's method, with signed digits, sorted buckets and batched additions. */
public final class Msm {
    /** Bounds the heap that a thread needs for sorting. */
    private static final int MAX_SLICE = 1 << 22;
    /** A bucket takes two Jacobian additions, which cost about five batched ones. */
    private static final int BUCKET_COST = 5;

    private static final int MAX_WINDOW_BITS = 16;

    private Msm() {}

    /** The sum of each affine point times its scalar (in Montgomery form). Both vectors must be native. */
    public static Point sum(Group group, MemorySegment points, MemorySegment scalars, Workers workers) {
        long size = RawMemory.elements(points, group.affineBytes());
        checkArgument(RawMemory.elements(scalars, Fr.BYTES) == size, "each point needs one scalar");
        if (size == 0) {
            return group.identity();
        }
        // One task is one window of one slice. Up to 16 threads are kept busy by the windows alone.
        long slice = Math.min(MAX_SLICE, Math.ceilDiv(size, Math.ceilDiv(workers.threads(), 16)));
        Windows windows = Windows.forScalars(slice, BUCKET_COST, MAX_WINDOW_BITS);
        Point[] sums = new Point[Math.toIntExact(Math.ceilDiv(size, slice) * windows.count())];
        try (MemoryBlock block = MemoryBlock.allocate(scalars.byteSize())) {
            MemorySegment plain = block.segment();
            workers.forRanges(size, 1 << 16, (from, to) -> {
                for (long i = from; i < to; i++) {
                    Fr.read(scalars, i).plain().write(plain, i);
                }
            });
            workers.forRanges(sums.length, 1, (task, _) -> {
                int window = (int) (task % windows.count());
                long first = task / windows.count() * slice;
                int[] digits = new int[(int) Math.min(slice, size - first)];
                for (int i = 0; i < digits.length; i++) {
                    digits[i] = windows.digit(plain.address() + (first + i) * Fr.BYTES, window);
                }
                long firstPoint = points.address() + first * group.affineBytes();
                sums[(int) task] = sumWindow(group, firstPoint, digits, windows.maxDigit());
            });
        }
        Point total = group.identity();
        for (int window = windows.count() - 1; window >= 0; window--) {
            total = total.doubled(windows.bits());
            for (int task = window; task < sums.length; task += windows.count()) {
                total = total.plus(sums[task]);
            }
        }
        return total;
    }

    private static Point sumWindow(Group group, long points, int[] digits, int maxDigit) {
        int[] ends = new int[maxDigit + 1];
        int[] sorted = sortByMagnitude(digits, ends);
        try (Arena arena = Arena.ofConfined()) {
            WeightedBuckets buckets = new WeightedBuckets(group, arena, maxDigit);
            RunSums runs = new RunSums(group, arena, buckets);
            for (int bucket = maxDigit; bucket > 0; bucket--) {
                for (int i = ends[bucket - 1]; i < ends[bucket]; i++) {
                    runs.add(bucket, points + (long) (sorted[i] & Integer.MAX_VALUE) * group.affineBytes(), sorted[i]);
                }
            }
            runs.flush();
            return buckets.total();
        }
    }

    /** A counting sort. Gives the indexes, each with its digit's sign bit, and fills in where each magnitude ends. */
    private static int[] sortByMagnitude(int[] digits, int[] ends) {
        for (int digit : digits) {
            ends[Math.abs(digit)]++;
        }
        for (int bucket = 0, start = 0; bucket < ends.length; bucket++) {
            int length = ends[bucket];
            ends[bucket] = start;
            start += length;
        }
        int[] sorted = new int[digits.length];
        for (int i = 0; i < digits.length; i++) {
            sorted[ends[Math.abs(digits[i])]++] = i | (digits[i] & Integer.MIN_VALUE);
        }
        return sorted;
    }
}
