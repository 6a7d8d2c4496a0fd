package io.sealgrid.kernels.internal.pointmath;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.LongMath;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.Gpu;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.Session;
import io.sealgrid.kernels.internal.msm.Coordinates;
import io.sealgrid.kernels.internal.msm.Msm;
import io.sealgrid.kernels.internal.msm.MsmPlan;
import io.sealgrid.kernels.internal.msm.PointKernel;
import io.sealgrid.kernels.internal.msm.ScalarSource;
import io.sealgrid.kernels.internal.points.PointMath;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.host.Sizes;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.RoundingMode;
import java.util.concurrent.CancellationException;
import java.util.function.LongConsumer;

/** Takes vectors of any length through the card, a block at a time. Each call has a session of its own. */
public record GpuPointMath(Gpu gpu, int log2Block) implements PointMath {
    /** Larger blocks would gain nothing, and their kernels would run for seconds on a small card. */
    private static final int MAX_LOG2_BLOCK = 23;

    private static final int MIN_LOG2_BLOCK = 16;

    /** The driver's share, with the stacks of the kernels that multiply. */
    private static final long RESERVED_BYTES = 5L << 29;

    /** An MSM takes the most: a point, its scalar, their digits, and their share of the sort and the buckets. */
    private static final int BYTES_PER_POINT = 400;

    private static final int POINT_BYTES = Group.G1.affineBytes();

    /** Pinning pays only for a vector that takes many trips. */
    private static final long MIN_PINNED_BYTES = 4L << 30;

    private record MultiplyPoints(DeviceBuffer points, DeviceBuffer scalars, int count) implements PointKernel {}

    private interface BlockWork {
        void run(long firstPoint, MemorySegment host, DeviceBuffer points, DeviceBuffer scalars);
    }

    /** With the largest blocks that fit {@code budget} bytes, the driver's included. */
    public static GpuPointMath within(Gpu gpu, long budget) {
        long least = RESERVED_BYTES + ((long) BYTES_PER_POINT << MIN_LOG2_BLOCK);
        if (budget < least) {
            throw new DeviceException(
                    "%s is too small to derive a key: that needs %s of device memory, and %s may be used"
                            .formatted(gpu.card().name(), Sizes.format(least), Sizes.format(budget)));
        }
        return new GpuPointMath(
                gpu,
                Math.min(
                        MAX_LOG2_BLOCK,
                        LongMath.log2((budget - RESERVED_BYTES) / BYTES_PER_POINT, RoundingMode.FLOOR)));
    }

    @Override
    public void multiply(MemorySegment points, MemorySegment scalars) {
        try (Session session = new Session(gpu)) {
            GpuStream stream = session.newStream(false);
            inBlocks(session, stream, points, scalars, (_, host, block, factors) -> {
                int count = (int) (block.bytes() / POINT_BYTES);
                stream.launchFor(count, new MultiplyPoints(block, factors, count));
                stream.download(block, host);
            });
        }
    }

    @Override
    public void transform(MemorySegment points, Fr root, LongConsumer done) {
        try (Session session = new Session(gpu)) {
            if (points.byteSize() >= MIN_PINNED_BYTES) {
                session.pin(points);
            }
            new PointTransform(session, points, root, log2Block).run(done);
        }
    }

    @Override
    public Point sum(MemorySegment points, MemorySegment scalars) {
        long count = points.byteSize() / POINT_BYTES;
        if (count == 0) {
            return Group.G1.identity();
        }
        try (Arena arena = Arena.ofConfined();
                Session session = new Session(gpu)) {
            GpuStream stream = session.newStream(false);
            long blockPoints = 1L << log2Block;
            Msm msm = new MsmPlan(Coordinates.XYZZ, blockPoints * 3 / 4, blockPoints, 3 * blockPoints, false)
                    .layOut(Group.G1, count, count, gpu.card(), session);
            inBlocks(
                    session,
                    stream,
                    points,
                    scalars,
                    (first, _, block, factors) -> msm.add(
                            stream,
                            first,
                            block,
                            (on, digits, _) -> ScalarSource.plain(factors).recode(on, digits, 0)));
            DeviceBuffer result = session.take(Msm.resultBytes(Group.G1));
            MemorySegment copy = arena.allocate(result.bytes(), Long.BYTES);
            stream.zero(result);
            msm.finish(stream, result);
            stream.download(result, copy);
            stream.finish();
            // The scalars were taken as they are stored, which is times 2^256.
            return msm.read(copy).times(Fr.of(2).pow(256).inverse());
        }
    }

    @Override
    public void close() {}

    static void checkInterrupt() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("interrupted");
        }
    }

    private void inBlocks(
            Session session, GpuStream stream, MemorySegment points, MemorySegment scalars, BlockWork work) {
        long total = points.byteSize() / POINT_BYTES;
        checkArgument(scalars.byteSize() == total * Fr.BYTES, "each point needs one scalar");
        long step = Math.min(total, 1L << log2Block);
        DeviceBuffer block = session.take(step * POINT_BYTES);
        DeviceBuffer factors = session.take(step * Fr.BYTES);
        for (long first = 0; first < total; first += step) {
            checkInterrupt();
            long count = Math.min(step, total - first);
            MemorySegment host = points.asSlice(first * POINT_BYTES, count * POINT_BYTES);
            stream.upload(host, block);
            stream.upload(scalars.asSlice(first * Fr.BYTES, count * Fr.BYTES), factors);
            work.run(first, host, block.slice(0, host.byteSize()), factors);
            stream.finish();
        }
    }
}
