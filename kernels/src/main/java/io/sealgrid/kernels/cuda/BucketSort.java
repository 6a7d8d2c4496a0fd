package io.sealgrid.kernels.cuda;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.IntMath;
import com.google.common.math.LongMath;
import java.math.RoundingMode;

/** Lists the points of each bucket, for some windows and some points at a time. sort.cuh has the method. */
final class BucketSort {
    private static final int THREADS = 1024;
    private static final int LOG2_MAX_BINS = 11;
    private static final int LOG2_MAX_KEYS_PER_BIN = 12;
    private static final int HEAVY_BUCKET = 1023;
    private static final int BUCKETS_ORDERED_TOGETHER = 16384;

    /** The digits that a block of the first pass takes, and that one of the second should have at least. */
    private static final int TILE = Integer.getInteger("tile", 16384);

    static final int MAX_BUCKETS = 1 << (LOG2_MAX_BINS + LOG2_MAX_KEYS_PER_BIN);

    private final DeviceBuffer bins;
    private final DeviceBuffer entries;

    /** Indexes of points, with their signs, bucket after bucket. */
    final DeviceBuffer sorted;

    /** Where each bucket begins in {@link #sorted}, and where the last ends. */
    final DeviceBuffer starts;

    /** The buckets, with those of like size side by side. */
    final DeviceBuffer order;

    /** The number of buckets that are too large for one thread, and then those buckets. */
    final DeviceBuffer heavy;

    BucketSort(long maxDigits, long maxBuckets, Allocator allocator) {
        long buckets = Math.min(maxBuckets, MAX_BUCKETS);
        bins = allocator.take(Integer.BYTES << LOG2_MAX_BINS);
        entries = allocator.take(maxDigits * Long.BYTES);
        sorted = allocator.take(maxDigits * Integer.BYTES);
        // The last bin is filled up with empty buckets.
        starts = allocator.take((buckets + (1 << LOG2_MAX_KEYS_PER_BIN)) * Integer.BYTES);
        order = allocator.take(buckets * Integer.BYTES);
        heavy = allocator.take((1 + maxDigits / HEAVY_BUCKET) * Integer.BYTES);
    }

    long maxDigits() {
        return sorted.bytes() / Integer.BYTES;
    }

    /** The indexes count from {@code firstPoint}. */
    void sort(GpuStream stream, Digits digits, Windows.Run run, long firstPoint, int points) {
        long count = (long) points * run.windows();
        checkArgument(count <= maxDigits(), "%s digits are too many to sort", count);
        int log2Bins = Math.min(LOG2_MAX_BINS, LongMath.log2(Math.ceilDiv(count, TILE), RoundingMode.FLOOR));
        int fineBits =
                Math.clamp(IntMath.log2(run.buckets(), RoundingMode.CEILING) - log2Bins, 0, LOG2_MAX_KEYS_PER_BIN);
        long tiles = (long) Math.ceilDiv(points, TILE) * run.windows();
        long planes = digits.planes().from(firstPoint * Integer.BYTES).address();
        int firstBit = digits.windows().firstBit(run.firstWindow());

        stream.zero(bins);
        stream.zero(heavy.slice(0, Integer.BYTES));
        stream.launch(
                "count_bins",
                tiles,
                THREADS,
                planes,
                digits.count(),
                points,
                TILE,
                firstBit,
                run.width(),
                fineBits,
                bins.address());
        stream.launch("place_bins", 1, THREADS, bins.address());
        stream.launch(
                "fill_bins",
                tiles,
                THREADS,
                planes,
                digits.count(),
                points,
                TILE,
                firstBit,
                run.width(),
                fineBits,
                bins.address(),
                entries.address());
        stream.launch(
                "sort_bins",
                Math.ceilDiv(run.buckets(), 1 << fineBits),
                THREADS,
                entries.address(),
                bins.address(),
                fineBits,
                starts.address(),
                sorted.address());
        stream.launch(
                "order_buckets",
                Math.ceilDiv(run.buckets(), BUCKETS_ORDERED_TOGETHER),
                THREADS,
                starts.address(),
                run.buckets(),
                order.address(),
                heavy.address());
    }
}
