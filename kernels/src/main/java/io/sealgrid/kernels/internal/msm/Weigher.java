package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.proofs.curve.Group;

/** Sums (k + 1) times bucket k over windows of XYZZ buckets, on one stream. */
final class Weigher {
    /** With fewer buckets a thread, weighing them by their place would cost more than summing them. */
    private static final int MIN_BUCKETS_PER_THREAD = 16;

    private record WeighBuckets(
            Group group,
            DeviceBuffer parts,
            DeviceBuffer buckets,
            int windowSize,
            int windowStride,
            int run,
            int blocksPerWindow)
            implements PointKernel {}

    private final Group group;
    private final int fullGrid;
    private final DeviceBuffer parts;

    Weigher(Group group, Card card, Allocator allocator) {
        this.group = group;
        fullGrid = PointKernel.fullGrid(card);
        parts = allocator.take(Math.max(fullGrid, Windows.MAX_COUNT) * Coordinates.XYZZ.bytes(group));
    }

    /** Writes a Jacobian point for each window. A window has {@code size} buckets, and the next begins {@code stride} on. */
    void weigh(GpuStream stream, DeviceBuffer buckets, int windows, int size, int stride, DeviceBuffer sums) {
        int maxThreads = Math.max(1, fullGrid / windows) * PointKernel.THREADS;
        int perThread = Math.max(MIN_BUCKETS_PER_THREAD, Math.ceilDiv(size, maxThreads));
        int blocksPerWindow = Math.ceilDiv(size, perThread * PointKernel.THREADS);
        stream.launch(
                (long) blocksPerWindow * windows,
                new WeighBuckets(group, parts, buckets, size, stride, perThread, blocksPerWindow));
        stream.launch(windows, new SumRuns(group, sums, true, parts, blocksPerWindow));
    }
}
