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
 * For each of up to ten masks, the sum of the points whose bit is set. A point is added once, however many masks have
 * it, and the points may come in chunks. patterns.cuh has the method.
 */
public final class BitSums {
    /** The partitions of a PoRep sector. */
    public static final int MAX_MASKS = 10;

    private static final int PATTERNS = 1 << MAX_MASKS;

    /** So many give every thread of a large card enough lanes. */
    private static final int MAX_BUCKETS = 1 << 22;

    private static final int MIN_POINTS_PER_BUCKET = 16;

    private record Masks(
            DeviceBuffer mask0,
            DeviceBuffer mask1,
            DeviceBuffer mask2,
            DeviceBuffer mask3,
            DeviceBuffer mask4,
            DeviceBuffer mask5,
            DeviceBuffer mask6,
            DeviceBuffer mask7,
            DeviceBuffer mask8,
            DeviceBuffer mask9) {
        static Masks of(IntFunction<DeviceBuffer> mask) {
            return new Masks(
                    mask.apply(0),
                    mask.apply(1),
                    mask.apply(2),
                    mask.apply(3),
                    mask.apply(4),
                    mask.apply(5),
                    mask.apply(6),
                    mask.apply(7),
                    mask.apply(8),
                    mask.apply(9));
        }
    }

    private record RecodePatterns(DeviceBuffer plane, int count, int buckets, Masks masks) implements Digits.Recode {}

    private record SumPatterns(Group group, DeviceBuffer sums, DeviceBuffer columns) implements PointKernel {}

    private final Group group;
    private final int passPoints;
    private final Windows.Run window;
    private final DeviceBuffer plane;
    private final DeviceBuffer buckets;
    private final Filler filler;
    private final LineSums columns;
    private final DeviceBuffer sums;

    /** Of the plan, it takes the coordinates and the size of a sort. */
    public BitSums(Group group, long points, MsmPlan plan, Card card, Allocator allocator) {
        this.group = group;
        passPoints = (int) Math.ceilDiv(Math.min(points, plan.sortDigits()), Integer.SIZE) * Integer.SIZE;
        int bucketCount =
                Integer.highestOneBit(Math.clamp(passPoints / MIN_POINTS_PER_BUCKET, 2 * PATTERNS, MAX_BUCKETS));
        window = Windows.Run.top(bucketCount);
        plane = allocator.take((long) passPoints * Integer.BYTES);
        buckets = allocator.take(bucketCount * plan.coordinates().bytes(group));
        filler = new Filler(group, plan.coordinates(), passPoints, bucketCount, card, allocator);
        columns = new LineSums(group, plan.coordinates(), buckets, PATTERNS, bucketCount / PATTERNS, card, allocator);
        sums = allocator.take(MAX_MASKS * Coordinates.XYZZ.bytes(group));
    }

    /** Sums begin with point 0. Every chunk begins at a multiple of 32, and has the same masks. */
    public void add(GpuStream stream, long firstPoint, DeviceBuffer points, List<DeviceBuffer> masks) {
        checkArgument(firstPoint % Integer.SIZE == 0, "a chunk begins inside a word of the mask");
        checkArgument(!masks.isEmpty() && masks.size() <= MAX_MASKS, "%s masks", masks.size());
        long total = points.bytes() / group.affineBytes();
        for (long done = 0; done < total; done += passPoints) {
            long first = firstPoint + done;
            int count = (int) Math.min(total - done, passPoints);
            long maskBytes = (long) Math.ceilDiv(count, Integer.SIZE) * Integer.BYTES;
            Masks own = Masks.of(
                    i -> i < masks.size() ? masks.get(i).slice(first / Byte.SIZE, maskBytes) : DeviceBuffer.EMPTY);
            stream.launchFor(count, new RecodePatterns(plane, count, window.buckets(), own));
            Lanes.Cut cut = filler.sort(stream, plane, count, window, first == 0);
            filler.fill(stream, cut, points.from(done * group.affineBytes()), buckets, false);
        }
    }

    /** Writes one Jacobian point for each mask. */
    public void finish(GpuStream stream, List<DeviceBuffer> results) {
        stream.launch(results.size(), new SumPatterns(group, sums, columns.sum(stream)));
        for (int mask = 0; mask < results.size(); mask++) {
            stream.launch(1, new SumRuns(group, results.get(mask), sums.from(mask * Coordinates.XYZZ.bytes(group)), 1));
        }
    }
}
