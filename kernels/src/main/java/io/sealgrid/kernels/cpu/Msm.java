package io.sealgrid.kernels.cpu;

import static com.google.common.base.Preconditions.checkArgument;

import io.sealgrid.kernels.internal.affine.RawMemory;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.host.MemoryBlock;
import io.sealgrid.proofs.host.Workers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicReference;

/** Multi-scalar multiplication by Pippenger's method, with signed digits and batched affine additions. */
public final class Msm {
    /** A bucket takes two more additions. */
    private static final int BUCKET_COST = 2;

    private static final int USUAL_WINDOWS = 15;

    private Msm() {}

    /** The sum of each affine point times its scalar (in Montgomery form). Both vectors must be native. */
    public static Point sum(Group group, MemorySegment points, MemorySegment scalars, Workers workers) {
        long size = RawMemory.elements(points, group.affineBytes());
        checkArgument(RawMemory.elements(scalars, Fr.BYTES) == size, "each point needs one scalar");
        // The passes over the points, one a window, are laid end to end and cut into equal tasks. Each cut costs
        // another set of buckets.
        int tasks = 2 * workers.threads();
        Windows windows = Windows.forScalars(size * USUAL_WINDOWS / (USUAL_WINDOWS + tasks), BUCKET_COST);
        long digits = size * windows.count();
        AtomicReference<Point> total = new AtomicReference<>(group.identity());
        try (MemoryBlock block = MemoryBlock.allocate(scalars.byteSize())) {
            MemorySegment prepared = block.segment();
            workers.forRanges(size, 1 << 16, (from, to) -> {
                for (long i = from; i < to; i++) {
                    Windows.prepare(prepared.address() + i * Fr.BYTES, scalars.address() + i * Fr.BYTES);
                }
            });
            workers.forRanges(digits, digits / tasks + 1, (from, to) -> {
                for (int window = (int) (from / size); window * size < to; window++) {
                    long first = Math.max(0, from - window * size);
                    long count = Math.min(size, to - window * size) - first;
                    Point part = sumWindow(
                            group,
                            points.address() + first * group.affineBytes(),
                            prepared.address() + first * Fr.BYTES,
                            count,
                            windows,
                            window);
                    total.accumulateAndGet(part.doubled(window * windows.bits()), Point::plus);
                }
            });
        }
        return total.get();
    }

    private static Point sumWindow(Group group, long points, long scalars, long count, Windows windows, int window) {
        try (Arena arena = Arena.ofConfined()) {
            Buckets buckets = new Buckets(group, windows.maxDigit(), arena);
            for (long i = 0; i < count; i++) {
                buckets.add(windows.digit(scalars + i * Fr.BYTES, window), points + i * group.affineBytes());
            }
            return buckets.total();
        }
    }
}
