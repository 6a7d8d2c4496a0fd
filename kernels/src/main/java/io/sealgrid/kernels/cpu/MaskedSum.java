package io.sealgrid.kernels.cpu;

import io.sealgrid.kernels.internal.affine.BatchAdder;
import io.sealgrid.kernels.internal.affine.CurveArithmetic;
import io.sealgrid.kernels.internal.affine.RawMemory;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.host.Workers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.LongPredicate;

/** The multi-scalar multiplication for scalars that are bits. */
public final class MaskedSum {
    private static final int SLICE = 1 << 18;
    private static final int LANES = 512;

    private MaskedSum() {}

    /** The sum of the affine points, in native memory, whose indexes pass the mask. */
    public static Point sum(Group group, MemorySegment points, LongPredicate mask, Workers workers) {
        long size = RawMemory.elements(points, group.affineBytes());
        Point[] sums = new Point[Math.toIntExact(Math.ceilDiv(size, SLICE))];
        workers.forRanges(size, SLICE, (from, to) -> {
            sums[(int) (from / SLICE)] = sumSlice(group, points.address(), mask, from, to);
        });
        return Arrays.stream(sums).reduce(group.identity(), Point::plus);
    }

    /** Deals the points out to many partial sums, which can grow in one batch. */
    private static Point sumSlice(Group group, long points, LongPredicate mask, long from, long to) {
        long size = group.affineBytes();
        try (Arena arena = Arena.ofConfined()) {
            BatchAdder adder = new BatchAdder(group, arena);
            long lanes = arena.allocate(LANES * size, 64).address();
            int next = 0;
            for (long i = from; i < to; i++) {
                if (mask.test(i)) {
                    adder.add(lanes + next++ * size, points + i * size, 1);
                    if (next == LANES) {
                        adder.flush();
                        next = 0;
                    }
                }
            }
            adder.flush();
            CurveArithmetic curve = new CurveArithmetic(group);
            MemorySegment sum = arena.allocate(group.jacobianBytes(), Long.BYTES);
            for (int lane = 0; lane < LANES; lane++) {
                curve.addAffine(sum.address(), sum.address(), lanes + lane * size);
            }
            return group.readJacobian(sum, 0);
        }
    }
}
