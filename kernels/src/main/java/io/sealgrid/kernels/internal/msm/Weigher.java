package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.proofs.curve.Group;

/** Sums (k + 1) times bucket k over windows of XYZZ buckets, on one stream. */
final class Weigher {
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
    private final int minPerThread;
    private final int fullGrid;
    private final DeviceBuffer parts;

    Weigher(Group group, int minPerThread, Card card, Allocator allocator) {
        this.group = group;
        this.minPerThread = minPerThread;
        fullGrid = PointKernel.fullGrid(card);
        parts = allocator.take(Math.max(fullGrid, Windows.MAX_COUNT) * Coordinates.XYZZ.bytes(group));
    }

    /**
     * Writes the run's part of {@code sums}, which has a Jacobian point for every window. A window has {@code size}
     * buckets, and the next begins {@code stride} on.
     */
    void weigh(GpuStream stream, DeviceBuffer buckets, Windows.Run run, int size, int stride, DeviceBuffer sums) {
        int windows = run.windows();
        int maxThreads = Math.max(1, fullGrid / windows) * PointKernel.THREADS;
        int perThread = Math.max(minPerThread, Math.ceilDiv(size, maxThreads));
        int blocksPerWindow = Math.ceilDiv(size, perThread * PointKernel.THREADS);
        stream.launch(
                (long) blocksPerWindow * windows,
                new WeighBuckets(group, parts, buckets, size, stride, perThread, blocksPerWindow));
        DeviceBuffer own = sums.from((long) run.firstWindow() * group.jacobianBytes());
        stream.launch(windows, new SumRuns(group, own, parts, blocksPerWindow));
    }
}
