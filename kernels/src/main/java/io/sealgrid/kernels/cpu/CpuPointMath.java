package io.sealgrid.kernels.cpu;

import static com.google.common.base.Preconditions.checkArgument;
import static io.sealgrid.proofs.curve.Group.G1;

import io.sealgrid.kernels.internal.affine.RawMemory;
import io.sealgrid.kernels.internal.points.PointMath;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.Powers;
import io.sealgrid.proofs.host.Workers;
import java.lang.foreign.MemorySegment;
import java.util.function.LongConsumer;

/** Does it the obvious way, a point at a time: a product takes 0.1 ms, beside which nothing else counts. */
final class CpuPointMath implements PointMath {
    private static final int TASK = 16;

    private final Workers workers;

    CpuPointMath(Workers workers) {
        this.workers = workers;
    }

    @Override
    public void multiply(MemorySegment points, MemorySegment scalars) {
        long size = RawMemory.elements(points, G1.affineBytes());
        checkArgument(RawMemory.elements(scalars, Fr.BYTES) == size, "each point needs one scalar");
        workers.forRanges(size, TASK, (from, to) -> {
            for (long i = from; i < to; i++) {
                times(G1.readAffine(points, i), Fr.read(scalars, i)).writeAffine(points, i);
            }
        });
    }

    @Override
    public void transform(MemorySegment points, Fr root, LongConsumer done) {
        long size = RawMemory.elements(points, G1.affineBytes());
        checkArgument(Long.bitCount(size) == 1, "no transform of %s points", size);
        int log2Size = Long.numberOfTrailingZeros(size);
        for (long i = 1; i < size; i++) {
            long reversed = Long.reverse(i) >>> (Long.SIZE - log2Size);
            if (i < reversed) {
                RawMemory.swap(
                        points.address() + i * G1.affineBytes(),
                        points.address() + reversed * G1.affineBytes(),
                        G1.affineBytes());
            }
        }
        Powers roots = new Powers(root, Math.toIntExact(size / 2));
        for (int level = 0; level < log2Size; level++) {
            long gap = 1L << level;
            workers.forRanges(size / 2, TASK, (from, to) -> {
                for (long butterfly = from; butterfly < to; butterfly++) {
                    long offset = butterfly % gap;
                    long low = 2 * butterfly - offset;
                    Point x = G1.readAffine(points, low);
                    Point y = times(G1.readAffine(points, low + gap), roots.get((int) (offset * (size / 2 / gap))));
                    x.plus(y).writeAffine(points, low);
                    x.plus(y.negate()).writeAffine(points, low + gap);
                }
                done.accept(2 * (to - from));
            });
        }
    }

    @Override
    public Point sum(MemorySegment points, MemorySegment scalars) {
        return Msm.sum(G1, points, scalars, workers);
    }

    @Override
    public void close() {}

    private static Point times(Point point, Fr scalar) {
        return point.isIdentity() || scalar.equals(Fr.ONE) ? point : point.times(scalar);
    }
}
