package io.sealgrid.kernels.internal.derive;

import static com.google.common.base.Preconditions.checkArgument;
import static io.sealgrid.proofs.curve.Group.G1;

import io.sealgrid.kernels.internal.affine.RawMemory;
import io.sealgrid.kernels.internal.affine.ScatterAdder;
import io.sealgrid.kernels.internal.points.PointMath;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.host.MemoryBlock;
import io.sealgrid.proofs.host.Workers;
import java.lang.foreign.MemorySegment;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.LongConsumer;

/** Works on vectors of affine points of G1, point by point and on all processors. */
final class PointVectors {
    static final long POINT_BYTES = G1.affineBytes();

    private static final int TASK = 1 << 16;

    private PointVectors() {}

    static long size(MemorySegment points) {
        return RawMemory.elements(points, G1.affineBytes());
    }

    static MemorySegment slice(MemorySegment points, long from, long to) {
        return points.asSlice(from * POINT_BYTES, (to - from) * POINT_BYTES);
    }

    /** Turns all others into the identity. */
    static void keep(MemorySegment points, IntPredicate kept) {
        long first = points.address();
        Workers.all().forRanges(size(points), TASK, (from, to) -> {
            for (int i = (int) from; i < to; i++) {
                if (!kept.test(i)) {
                    RawMemory.clear(first + i * POINT_BYTES, G1.affineBytes());
                }
            }
        });
    }

    static void add(MemorySegment sums, MemorySegment points) {
        checkArgument(size(sums) == size(points), "each sum needs one point");
        Workers.all().forRanges(size(sums), TASK, (from, to) -> {
            try (ScatterAdder adder = new ScatterAdder()) {
                for (long i = from; i < to; i++) {
                    adder.add(sums.address() + i * POINT_BYTES, points.address() + i * POINT_BYTES, 1);
                }
                adder.flush();
            }
        });
    }

    /** Multiplies each point by the scalar for its index, a batch of them at a time. */
    static void scale(MemorySegment points, IntFunction<Fr> scalar, PointMath math, int batch, LongConsumer done) {
        try (MemoryBlock block = MemoryBlock.allocate((long) batch * Fr.BYTES)) {
            for (long start = 0; start < size(points); start += batch) {
                long first = start;
                long count = Math.min(batch, size(points) - first);
                MemorySegment scalars = block.segment().asSlice(0, count * Fr.BYTES);
                Workers.all().forRanges(count, TASK, (from, to) -> {
                    for (long i = from; i < to; i++) {
                        scalar.apply((int) (first + i)).write(scalars, i);
                    }
                });
                math.multiply(slice(points, first, first + count), scalars);
                done.accept(count);
            }
        }
    }
}
