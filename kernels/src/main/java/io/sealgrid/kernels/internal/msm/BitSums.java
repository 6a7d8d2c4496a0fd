package io.sealgrid.kernels.internal.msm;

import static com.google.common.base.Preconditions.checkArgument;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.proofs.curve.Group;
import java.util.List;

/**
 * For each of a few masks, the sum of the points whose bit is set. The masks share their additions, and the points may
 * come in chunks. sums.cuh has the method.
 */
public final class BitSums {
    /** Each further mask doubles the search for a point's pattern. */
    public static final int MAX_MASKS = 5;

    /** Some patterns are more common than others, and many short blocks even that out. */
    private static final int FULL_GRIDS = 4;

    private final Group group;
    private final int fullGrid;
    private final DeviceBuffer threadSums;
    private final DeviceBuffer blockSums;
    private final DeviceBuffer patternSums;

    public BitSums(Group group, Card card, Allocator allocator) {
        this.group = group;
        fullGrid = PointKernels.fullGrid(card);
        long blocks = Math.max(FULL_GRIDS * fullGrid, patterns(MAX_MASKS));
        threadSums = allocator.take(PointKernels.xyzzBytes(group) * blocks * PointKernels.THREADS);
        blockSums = allocator.take(PointKernels.xyzzBytes(group) * blocks);
        patternSums = allocator.take(PointKernels.xyzzBytes(group) * patterns(MAX_MASKS));
    }

    /** Sums begin with point 0. Every chunk begins at a multiple of 32, and no mask has bits past the last point. */
    public void add(GpuStream stream, long firstPoint, DeviceBuffer points, List<DeviceBuffer> masks) {
        checkArgument(firstPoint % Integer.SIZE == 0, "a chunk begins inside a word of the mask");
        checkArgument(!masks.isEmpty() && masks.size() <= MAX_MASKS, "%s masks", masks.size());
        long words = Math.ceilDiv(points.bytes() / group.affineBytes(), Integer.SIZE);
        long[] addresses = new long[MAX_MASKS];
        for (int i = 0; i < masks.size(); i++) {
            addresses[i] = masks.get(i)
                    .slice(firstPoint / Byte.SIZE, words * Integer.BYTES)
                    .address();
        }
        int patterns = patterns(masks.size());
        stream.launch(
                PointKernels.name("sum_by_pattern", group),
                (long) patterns * blocksPerPattern(patterns),
                PointKernels.THREADS,
                threadSums.address(),
                firstPoint == 0 ? 1 : 0,
                points.address(),
                words,
                blocksPerPattern(patterns),
                addresses[0],
                addresses[1],
                addresses[2],
                addresses[3],
                addresses[4]);
    }

    /** Writes one Jacobian point for each mask. */
    public void finish(GpuStream stream, List<DeviceBuffer> sums) {
        int patterns = patterns(sums.size());
        int blocks = blocksPerPattern(patterns);
        PointKernels.sumRuns(stream, group, threadSums, patterns * blocks, PointKernels.THREADS, blockSums);
        PointKernels.sumRuns(stream, group, blockSums, patterns, blocks, patternSums);
        for (int mask = 0; mask < sums.size(); mask++) {
            stream.launch(
                    PointKernels.name("sum_patterns", group),
                    1,
                    PointKernels.THREADS,
                    sums.get(mask).address(),
                    patternSums.address(),
                    patterns,
                    mask);
        }
    }

    private int blocksPerPattern(int patterns) {
        return Math.clamp(FULL_GRIDS * fullGrid / patterns, 1, fullGrid);
    }

    private static int patterns(int masks) {
        return (1 << masks) - 1;
    }
}
