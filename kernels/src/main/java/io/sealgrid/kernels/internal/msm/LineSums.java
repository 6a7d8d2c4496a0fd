package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.proofs.curve.Group;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Sums the rows or the columns of tables of points, in steps that each make the lines shorter. Of affine points, the
 * first step takes affine additions. lines.cuh has the kernels.
 */
final class LineSums {
    /** An inversion costs a thread about as much as one lane. */
    private static final int MIN_LANES_PER_THREAD = 8;

    private static final int MAX_AFFINE_RUN = 32;

    /** The last steps have few threads, and take as long as their runs. */
    private static final int MAX_RUN = 8;

    /** {@code count} sums, each of {@code run} points that lie {@code stride} apart. */
    private record Step(int count, int stride, int run) {}

    private record ListStrided(AffineAdder.Terms terms, Step step) implements PointKernel {}

    private record SumStrided(Coordinates of, Group group, DeviceBuffer sums, DeviceBuffer points, Step step)
            implements PointKernel {}

    private final List<Consumer<GpuStream>> steps = new ArrayList<>();
    private final DeviceBuffer sums;

    /** A line has {@code length} points that lie {@code stride} apart. That length is a power of two, and not 1. */
    LineSums(
            Group group,
            Coordinates coordinates,
            DeviceBuffer table,
            int stride,
            int length,
            Card card,
            Allocator allocator) {
        int count = Math.toIntExact(table.bytes() / coordinates.bytes(group));
        int lines = count / length;
        DeviceBuffer points = table;
        if (coordinates == Coordinates.AFFINE) {
            int lanes = AffineAdder.wave(group, card) / 2 * PointKernel.THREADS * MIN_LANES_PER_THREAD;
            int run =
                    Integer.highestOneBit(Math.clamp(count / Math.max(1, lanes), 2, Math.min(length, MAX_AFFINE_RUN)));
            count /= run;
            points = addAffineStep(group, table, new Step(count, stride, run), card, allocator);
        }
        Coordinates from = coordinates;
        do {
            int run = Math.min(count / lines, MAX_RUN);
            count /= run;
            SumStrided kernel = new SumStrided(
                    from,
                    group,
                    allocator.take(count * Coordinates.XYZZ.bytes(group)),
                    points,
                    new Step(count, stride, run));
            steps.add(stream -> stream.launchFor(kernel.step().count(), kernel));
            points = kernel.sums();
            from = Coordinates.XYZZ;
        } while (count > lines);
        sums = points;
    }

    /** Returns an XYZZ point for each line. Leaves half of the card to another stream. */
    DeviceBuffer sum(GpuStream stream) {
        steps.forEach(step -> step.accept(stream));
        return sums;
    }

    private DeviceBuffer addAffineStep(Group group, DeviceBuffer points, Step step, Card card, Allocator allocator) {
        AffineAdder adder = new AffineAdder(group, step.count(), 0, card, allocator);
        AffineAdder.Terms terms = new AffineAdder.Terms(
                allocator.take((long) step.count() * step.run() * Integer.BYTES),
                allocator.take((long) step.count() * Lanes.ENTRY_BYTES),
                allocator.take(Lanes.COUNTS_BYTES));
        Targets targets = new Targets(
                allocator.take((long) step.count() * group.affineBytes()), DeviceBuffer.EMPTY, step.count());
        steps.add(stream -> {
            stream.launchFor(step.count(), new ListStrided(terms, step));
            adder.add(stream, points, terms, step.run(), targets, true);
        });
        return targets.buckets();
    }
}
