package io.sealgrid.kernels.cuda;

import static com.google.common.base.Preconditions.checkArgument;

import io.sealgrid.proofs.curve.Group;

/** The sum of the points whose bit is set in a mask. The points may come in chunks. sums.cuh has the kernels. */
final class BitSum {
    private final Group group;
    private final int blocks;
    private final DeviceBuffer threadSums;
    private final DeviceBuffer blockSums;

    BitSum(Group group, GpuCard card, Allocator allocator) {
        this.group = group;
        blocks = PointKernels.fullGrid(card);
        threadSums = allocator.take(PointKernels.xyzzBytes(group) * blocks * PointKernels.THREADS);
        blockSums = allocator.take(PointKernels.xyzzBytes(group) * blocks);
    }

    /** A sum begins with point 0. Every chunk begins at a multiple of 32, and the mask has no bits past the last point. */
    void add(GpuStream stream, long firstPoint, DeviceBuffer points, DeviceBuffer mask) {
        checkArgument(firstPoint % Integer.SIZE == 0, "a chunk begins inside a word of the mask");
        long words = Math.ceilDiv(points.bytes() / group.affineBytes(), Integer.SIZE);
        stream.launch(
                PointKernels.name("sum_masked", group),
                blocks,
                PointKernels.THREADS,
                threadSums.address(),
                firstPoint == 0 ? 1 : 0,
                points.address(),
                mask.slice(firstPoint / Byte.SIZE, words * Integer.BYTES).address(),
                words);
    }

    /** Writes one Jacobian point. */
    void finish(GpuStream stream, DeviceBuffer sum) {
        PointKernels.sumRuns(stream, group, threadSums, blocks, PointKernels.THREADS, blockSums);
        PointKernels.finishRuns(stream, group, blockSums, 1, blocks, sum);
    }
}
