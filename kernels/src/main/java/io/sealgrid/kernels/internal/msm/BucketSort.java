package io.sealgrid.kernels.internal.msm;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.IntMath;
import com.google.common.math.LongMath;
import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.Kernel;
import java.math.RoundingMode;

/** Lists the points of each bucket, for some windows and some points at a time. sort.cuh has the method. */
final class BucketSort {
    static final int MAX_BUCKETS = 1 << 23;

    private static final int TILE = 4096;
    private static final int LOG2_MAX_SPLIT = 8;
    private static final int LOG2_MAX_KEYS_PER_LEAF = 11;

    /** A block adds its counts to the global ones once for this many tiles. */
    private static final int TILES_PER_BLOCK = 4;

    interface SortKernel extends Kernel {
        @Override
        default int threadsPerBlock() {
            return 512;
        }
    }

    private record ByTopBits(
            DeviceBuffer bins,
            int shift,
            int bits,
            DeviceBuffer planes,
            int points,
            int slices,
            int firstBit,
            int width) {}

    private record ByNextBits(
            DeviceBuffer leaves, int shift, int bits, DeviceBuffer entries, DeviceBuffer binEnds, int slices) {}

    private record CountBins(ByTopBits split) implements SortKernel {}

    private record FillBins(ByTopBits split, DeviceBuffer output) implements SortKernel {}

    private record CountLeaves(ByNextBits split) implements SortKernel {}

    private record FillLeaves(ByNextBits split, DeviceBuffer output) implements SortKernel {}

    private record PlaceParts(DeviceBuffer parts, int bits, DeviceBuffer binEnds) implements SortKernel {}

    private record SortLeaves(
            DeviceBuffer points, DeviceBuffer bucketStarts, int bits, DeviceBuffer entries, DeviceBuffer leafEnds)
            implements SortKernel {}

    private final DeviceBuffer bins;
    private final DeviceBuffer leaves;
    private final DeviceBuffer byBin;
    private final DeviceBuffer byLeaf;

    /** Indexes of points, with their signs, bucket after bucket. */
    final DeviceBuffer sorted;

    /** Where each bucket begins in {@link #sorted}, and where the last ends. */
    final DeviceBuffer starts;

    BucketSort(long maxDigits, int maxBuckets, Allocator allocator) {
        bins = allocator.take(Integer.BYTES << LOG2_MAX_SPLIT);
        leaves = allocator.take(Integer.BYTES << (2 * LOG2_MAX_SPLIT));
        byBin = allocator.take(maxDigits * Long.BYTES);
        byLeaf = allocator.take(maxDigits * Long.BYTES);
        sorted = byBin.slice(0, maxDigits * Integer.BYTES);
        // The last leaf is filled up with empty buckets.
        starts = allocator.take((maxBuckets + (1L << LOG2_MAX_KEYS_PER_LEAF)) * Integer.BYTES);
    }

    void sort(GpuStream stream, DeviceBuffer planes, int points, Windows.Run run) {
        long count = (long) points * run.windows();
        checkArgument(count * Integer.BYTES <= sorted.bytes(), "%s digits are too many to sort", count);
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

        int slices = Math.ceilDiv(points, TILES_PER_BLOCK * TILE);
        ByTopBits top = new ByTopBits(bins, binShift, binBits, planes, points, slices, run.firstBit(), run.width());
        stream.zero(bins);
        stream.launch((long) slices * run.windows(), new CountBins(top));
        stream.launch(1, new PlaceParts(bins, binBits, DeviceBuffer.EMPTY));
        stream.launch((long) slices * run.windows(), new FillBins(top, byBin));

        int binSlices = (int) Math.ceilDiv(count, (long) binCount * TILES_PER_BLOCK * TILE);
        ByNextBits next = new ByNextBits(leaves, leafKeyBits, leafBits, byBin, bins, binSlices);
        stream.zero(leaves.slice(0, (long) Integer.BYTES * (binCount << leafBits)));
        stream.launch((long) binSlices * binCount, new CountLeaves(next));
        stream.launch(binCount, new PlaceParts(leaves, leafBits, bins));
        stream.launch((long) binSlices * binCount, new FillLeaves(next, byLeaf));
        stream.launch(
                Math.ceilDiv(run.buckets(), 1 << leafKeyBits),
                new SortLeaves(sorted, starts, leafKeyBits, byLeaf, leaves));
    }
}
