package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.proofs.curve.Group;

/** Cuts sorted buckets into lanes of limited length, and merges the parts of crowded ones. lanes.cuh has the method. */
final class Lanes {
    private static final int MIN_LENGTH = 32;
    private static final int MAX_LENGTH = 255;
    private static final int BUCKETS_PER_BLOCK = 4096;
    private static final int TEAM_CLASSES = 8;
    static final int ENTRY_BYTES = 3 * Integer.BYTES;
    static final int COUNTS_BYTES = (3 * (MAX_LENGTH + 1) + TEAM_CLASSES + 2) * Integer.BYTES;

    /**
     * The buckets of one sort, as they are cut.
     *
     * @param fresh whether they hold nothing yet
     * @param maxLanes only the device knows how many there are
     */
    record Cut(Windows.Run run, boolean fresh, int maxLength, long maxLanes) {}

    private record Sorted(DeviceBuffer counts, DeviceBuffer starts, int buckets, boolean fresh, int maxLength) {}

    private record CountLanes(Sorted sorted) implements BucketSort.SortKernel {}

    private record PlaceLanes(DeviceBuffer counts) implements BucketSort.SortKernel {}

    private record RankLanes(Sorted sorted, DeviceBuffer lanes, DeviceBuffer crowded)
            implements BucketSort.SortKernel {}

    private record MergeParts(
            Coordinates coordinates,
            Group group,
            DeviceBuffer buckets,
            DeviceBuffer parts,
            DeviceBuffer counts,
            DeviceBuffer crowded)
            implements PointKernel {}

    final DeviceBuffer lanes;
    final DeviceBuffer counts;
    final int maxParts;

    private final DeviceBuffer crowded;

    Lanes(long maxDigits, int maxBuckets, Allocator allocator) {
        maxParts = (int) (maxDigits / MIN_LENGTH);
        lanes = allocator.take((long) (maxBuckets + maxParts) * ENTRY_BYTES);
        counts = allocator.take(COUNTS_BYTES);
        crowded = allocator.take((long) maxParts * ENTRY_BYTES);
    }

    Cut cut(GpuStream stream, BucketSort sort, Windows.Run run, int points, boolean fresh) {
        // Random digits seldom fill a bucket to three deviations above the mean; repeated scalars do.
        double mean = (double) points / run.bucketsPerWindow();
        int maxLength = Math.clamp(Math.round(mean + 3 * Math.sqrt(mean)), MIN_LENGTH, MAX_LENGTH);
        Sorted sorted = new Sorted(counts, sort.starts, run.buckets(), fresh, maxLength);
        int blocks = Math.ceilDiv(run.buckets(), BUCKETS_PER_BLOCK);
        stream.zero(counts);
        stream.launch(blocks, new CountLanes(sorted));
        stream.launch(1, new PlaceLanes(counts));
        stream.launch(blocks, new RankLanes(sorted, lanes, crowded));
        return new Cut(run, fresh, maxLength, run.buckets() + (long) points * run.windows() / maxLength);
    }

    void merge(
            GpuStream stream,
            Coordinates coordinates,
            Group group,
            DeviceBuffer buckets,
            DeviceBuffer parts,
            Card card) {
        stream.launch(PointKernel.fullGrid(card), new MergeParts(coordinates, group, buckets, parts, counts, crowded));
    }
}
