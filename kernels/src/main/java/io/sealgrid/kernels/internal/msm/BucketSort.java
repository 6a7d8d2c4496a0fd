package io.sealgrid.kernels.internal.msm;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.IntMath;
import com.google.common.math.LongMath;
import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import java.math.RoundingMode;
import java.util.Arrays;

/** Lists the points of each bucket, for some windows and some points at a time. sort.cuh has the method. */
final class BucketSort {
    static final int MAX_BUCKETS = 1 << 23;

    private static final int THREADS = 512;
    private static final int TILE = 4096;
    private static final int LOG2_MAX_SPLIT = 8;
    private static final int LOG2_MAX_KEYS_PER_LEAF = 11;
    private static final int BUCKETS_ORDERED_TOGETHER = 8192;
    private static final int MIN_LIGHT_BUCKET = 32;
    private static final int MAX_LIGHT_BUCKET = 1023;

    /** A block adds its counts to the global ones once for this many tiles. */
    private static final int TILES_PER_BLOCK = 4;

    private final DeviceBuffer bins;
    private final DeviceBuffer leaves;
    private final DeviceBuffer byBin;
    private final DeviceBuffer byLeaf;

    /** Indexes of points, with their signs, bucket after bucket. */
    final DeviceBuffer sorted;

    /** Where each bucket begins in {@link #sorted}, and where the last ends. */
    final DeviceBuffer starts;

    /** The buckets, with those of like size side by side. */
    final DeviceBuffer order;

    /** The number of buckets that one thread cannot fill, and then those buckets. Any bucket may end up here. */
    final DeviceBuffer heavy;

    BucketSort(long maxDigits, long maxBuckets, Allocator allocator) {
        long buckets = Math.min(maxBuckets, MAX_BUCKETS);
        bins = allocator.take(Integer.BYTES << LOG2_MAX_SPLIT);
        leaves = allocator.take(Integer.BYTES << (2 * LOG2_MAX_SPLIT));
        byBin = allocator.take(maxDigits * Long.BYTES);
        byLeaf = allocator.take(maxDigits * Long.BYTES);
        sorted = byBin.slice(0, maxDigits * Integer.BYTES);
        // The last leaf is filled up with empty buckets.
        starts = allocator.take((buckets + (1 << LOG2_MAX_KEYS_PER_LEAF)) * Integer.BYTES);
        order = allocator.take(buckets * Integer.BYTES);
        heavy = allocator.take((1 + buckets) * Integer.BYTES);
    }

    long maxDigits() {
        return sorted.bytes() / Integer.BYTES;
    }

    /** Returns the size above which a bucket is heavy. The indexes count from {@code firstPoint}. */
    int sort(GpuStream stream, Digits digits, Windows.Run run, long firstPoint, int points) {
        long count = (long) points * run.windows();
        checkArgument(count <= maxDigits(), "%s digits are too many to sort", count);
        // A leaf should have about a tile of digits.
        int keyBits = IntMath.log2(run.buckets(), RoundingMode.CEILING);
        long keysPerTile = Math.max(1, (long) TILE * run.buckets() / count);
        int leafKeyBits = Math.clamp(
                LongMath.log2(keysPerTile, RoundingMode.FLOOR),
                Math.max(0, keyBits - 2 * LOG2_MAX_SPLIT),
                Math.min(keyBits, LOG2_MAX_KEYS_PER_LEAF));
        int leafBits = (keyBits - leafKeyBits) / 2;
        int binBits = keyBits - leafKeyBits - leafBits;
        int binShift = leafKeyBits + leafBits;
        int binCount = Math.ceilDiv(run.buckets(), 1 << binShift);

        long planes = digits.planes().from(firstPoint * Integer.BYTES).address();
        int firstBit = digits.windows().firstBit(run.firstWindow());
        long slices = Math.ceilDiv(points, TILES_PER_BLOCK * TILE);
        long[] byTopBits = {
            bins.address(),
            binShift,
            binBits,
            planes,
            digits.count(),
            points,
            slices,
            firstBit,
            run.width(),
            byBin.address()
        };
        stream.zero(bins);
        stream.launch("count_bins", slices * run.windows(), THREADS, withoutOutput(byTopBits));
        stream.launch("place_parts", 1, THREADS, bins.address(), binBits, 0);
        stream.launch("fill_bins", slices * run.windows(), THREADS, byTopBits);

        long binSlices = Math.ceilDiv(count, (long) binCount * TILES_PER_BLOCK * TILE);
        long[] byNextBits = {
            leaves.address(), leafKeyBits, leafBits, byBin.address(), bins.address(), binSlices, byLeaf.address()
        };
        stream.zero(leaves.slice(0, (long) Integer.BYTES * (binCount << leafBits)));
        stream.launch("count_leaves", binSlices * binCount, THREADS, withoutOutput(byNextBits));
        stream.launch("place_parts", binCount, THREADS, leaves.address(), leafBits, bins.address());
        stream.launch("fill_leaves", binSlices * binCount, THREADS, byNextBits);
        stream.launch(
                "sort_leaves",
                Math.ceilDiv(run.buckets(), 1 << leafKeyBits),
                THREADS,
                sorted.address(),
                starts.address(),
                leafKeyBits,
                byLeaf.address(),
                leaves.address());

        // Random digits never fill a bucket so far; repeated scalars do.
        int maxLight = (int) Math.min(MAX_LIGHT_BUCKET, MIN_LIGHT_BUCKET + 3 * count / run.buckets());
        stream.zero(heavy.slice(0, Integer.BYTES));
        stream.launch(
                "order_buckets",
                Math.ceilDiv(run.buckets(), BUCKETS_ORDERED_TOGETHER),
                THREADS,
                order.address(),
                heavy.address(),
                starts.address(),
                run.buckets(),
                maxLight);
        return maxLight;
    }

    /** A pass counts and fills with the same arguments, but for the last. */
    private static long[] withoutOutput(long[] arguments) {
        return Arrays.copyOf(arguments, arguments.length - 1);
    }
}
