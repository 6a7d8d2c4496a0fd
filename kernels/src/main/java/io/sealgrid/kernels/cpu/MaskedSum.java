package io.sealgrid.kernels.cpu;

import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.host.Workers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.LongPredicate;

/** The multi-scalar multiplication for scalars that are bits. */
public final class MaskedSum {
    private static final int SLICE = 1 << 16;

    private MaskedSum() {}

    /** The sum of the affine points, in native memory, whose indexes pass the mask. */
    public static Point sum(Group group, MemorySegment points, LongPredicate mask, Workers workers) {
        long size = RawMemory.elements(points, group.affineBytes());
        Point[] sums = new Point[Math.toIntExact(Math.ceilDiv(size, SLICE))];
        workers.forRanges(size, SLICE, (from, to) -> {
            try (Arena arena = Arena.ofConfined()) {
                WeightedBuckets sum = new WeightedBuckets(group, arena, 1);
                RunSums runs = new RunSums(group, arena, sum);
                for (long i = from; i < to; i++) {
                    if (mask.test(i)) {
                        runs.add(1, points.address() + i * group.affineBytes(), 1);
                    }
                }
                runs.flush();
                sums[(int) (from / SLICE)] = sum.total();
            }
        });
        return Arrays.stream(sums).reduce(group.identity(), Point::plus);
    }
}
