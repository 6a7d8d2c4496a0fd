package io.sealgrid.kernels.internal.msm;

import static com.google.common.base.Preconditions.checkArgument;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.proofs.curve.Group;
import java.util.List;
import java.util.function.IntFunction;

/**
 * For each of a few masks, the sum of the points whose bit is set. The masks share their additions, and the points may
 * come in chunks. sums.cuh has the method.
 */
public final class BitSums {
    /** Each further mask doubles the search for a point's pattern. */
    public static final int MAX_MASKS = 5;

    /** Some patterns are more common than others, and many short blocks even that out. */
    private static final int FULL_GRIDS = 4;

    private record Masks(
            DeviceBuffer mask0, DeviceBuffer mask1, DeviceBuffer mask2, DeviceBuffer mask3, DeviceBuffer mask4) {}

    private record SumByPattern(
            Group group,
            DeviceBuffer partials,
            boolean fresh,
            DeviceBuffer points,
            int words,
            int blocksPerPattern,
            Masks masks)
            implements PointKernel {}

    private record SumPatterns(Group group, DeviceBuffer result, DeviceBuffer patternSums, int patterns, int mask)
            implements PointKernel {}

    private final Group group;
    private final int fullGrid;
    private final DeviceBuffer threadSums;
    private final DeviceBuffer blockSums;
    private final DeviceBuffer patternSums;

    public BitSums(Group group, Card card, Allocator allocator) {
        this.group = group;
        fullGrid = PointKernel.fullGrid(card);
        long blocks = Math.max(FULL_GRIDS * fullGrid, patterns(MAX_MASKS));
        threadSums = allocator.take(Coordinates.XYZZ.bytes(group) * blocks * PointKernel.THREADS);
        blockSums = allocator.take(Coordinates.XYZZ.bytes(group) * blocks);
        patternSums = allocator.take(Coordinates.XYZZ.bytes(group) * patterns(MAX_MASKS));
    }

    /** Sums begin with point 0. Every chunk begins at a multiple of 32, and no mask has bits past the last point. */
    public void add(GpuStream stream, long firstPoint, DeviceBuffer points, List<DeviceBuffer> masks) {
        checkArgument(firstPoint % Integer.SIZE == 0, "a chunk begins inside a word of the mask");
        checkArgument(!masks.isEmpty() && masks.size() <= MAX_MASKS, "%s masks", masks.size());
        int words = (int) Math.ceilDiv(points.bytes() / group.affineBytes(), Integer.SIZE);
        IntFunction<DeviceBuffer> mask = i -> i < masks.size()
                ? masks.get(i).slice(firstPoint / Byte.SIZE, (long) words * Integer.BYTES)
                : DeviceBuffer.EMPTY;
        Masks all = new Masks(mask.apply(0), mask.apply(1), mask.apply(2), mask.apply(3), mask.apply(4));
        int patterns = patterns(masks.size());
        int blocks = blocksPerPattern(patterns);
        stream.launch(
                (long) patterns * blocks,
                new SumByPattern(group, threadSums, firstPoint == 0, points, words, blocks, all));
    }

    /** Writes one Jacobian point for each mask. */
    public void finish(GpuStream stream, List<DeviceBuffer> sums) {
        int patterns = patterns(sums.size());
        int blocks = blocksPerPattern(patterns);
        stream.launch((long) patterns * blocks, new SumRuns(group, blockSums, false, threadSums, PointKernel.THREADS));
        stream.launch(patterns, new SumRuns(group, patternSums, false, blockSums, blocks));
        for (int mask = 0; mask < sums.size(); mask++) {
            stream.launch(1, new SumPatterns(group, sums.get(mask), patternSums, patterns, mask));
        }
    }

    private int blocksPerPattern(int patterns) {
        return Math.clamp(FULL_GRIDS * fullGrid / patterns, 1, fullGrid);
    }

    private static int patterns(int masks) {
        return (1 << masks) - 1;
    }
}
