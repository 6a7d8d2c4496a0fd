package io.sealgrid.kernels.internal.pointmath;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.IntMath;
import io.sealgrid.kernels.cpu.Ntt;
import io.sealgrid.kernels.internal.driver.ConstantTables;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.Scalars;
import io.sealgrid.kernels.internal.driver.Session;
import io.sealgrid.kernels.internal.msm.PointKernel;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.Powers;
import io.sealgrid.proofs.host.Workers;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;

/**
 * One transform over points in the host's memory. point_transform.cuh has the kernels.
 *
 * <p>A vector that is larger than a block is seen as a table whose rows fit one. A first trip does the stages between the
 * rows, for some columns at a time, and a second those within each row.
 */
final class PointTransform {
    private static final int POINT_BYTES = Group.G1.affineBytes();

    /** The cube of the curve's parameter, which is a fourth root of one. */
    private static final Fr Z_CUBED =
            Fr.of(new BigInteger("d201000000010000", 16)).pow(3);

    /** Which points of the vector a block holds. */
    private record Part(int columns, int rowStride, int firstColumn) {}

    private record RootPowers(DeviceBuffer coarse, DeviceBuffer fine, int fineBits) {}

    private record PointButterflies(DeviceBuffer points, int pairs, int gap) implements PointKernel {}

    private record TurnLastQuarters(DeviceBuffer points, int count, int quarter, boolean negated)
            implements PointKernel {}

    private record TwiddlePoints(DeviceBuffer points, int count, int quarter, Part part, int unit, RootPowers powers)
            implements PointKernel {}

    private final MemorySegment points;
    private final int size;
    private final int count;
    private final int log2Rows;
    private final boolean negated;
    private final GpuStream stream;
    private final DeviceBuffer block;
    private final RootPowers powers;

    PointTransform(Session session, MemorySegment points, Fr root, int log2Block) {
        this.points = points;
        size = Math.toIntExact(points.byteSize() / POINT_BYTES);
        int log2Size = IntMath.log2(size, RoundingMode.UNNECESSARY);
        // Stages come in pairs.
        log2Rows = 2 * Math.ceilDiv(Math.max(0, log2Size - log2Block), 2);
        count = size >> log2Rows;
        checkArgument(count >= 1 << log2Rows, "a block of 2^%s points is too small for 2^%s", log2Block, log2Size);
        negated = !root.pow(size / 4).equals(Z_CUBED);
        stream = session.newStream(false);
        block = session.take((long) count * POINT_BYTES);
        int fineBits = log2Size / 2;
        ConstantTables tables = new ConstantTables(session);
        powers = new RootPowers(
                tables.add(Scalars.pack(List.of(Powers.first(size >> fineBits, root.pow(1L << fineBits))))),
                tables.add(Scalars.pack(List.of(Powers.first(1 << fineBits, root)))),
                fineBits);
        tables.load(stream);
    }

    void run(LongConsumer done) {
        int columns = count >> log2Rows;
        for (int first = 0; log2Rows > 0 && first < count; first += columns) {
            trip(0, new Part(columns, count, first), done);
        }
        for (int first = 0; first < size; first += count) {
            trip(first, new Part(1, 1, 0), done);
        }
        Ntt.reverseBits(points, POINT_BYTES, Workers.all());
    }

    /** Does the stages between the rows of a part that begins at {@code origin}. */
    private void trip(int origin, Part part, LongConsumer done) {
        GpuPointMath.checkInterrupt();
        copy(origin, part, stream::upload);
        int gap = count / 2;
        for (; gap >= 2 * part.columns(); gap /= 4) {
            int quarter = gap / 2;
            int unit = size / 4 / (quarter / part.columns() * part.rowStride());
            stream.launchFor(count / 2, new PointButterflies(block, count / 2, gap));
            stream.launchFor(count / 4, new TurnLastQuarters(block, count, quarter, negated));
            stream.launchFor(count / 2, new PointButterflies(block, count / 2, quarter));
            stream.launchFor(count / 4 * 3L, new TwiddlePoints(block, count, quarter, part, unit, powers));
        }
        if (gap == part.columns()) {
            stream.launchFor(count / 2, new PointButterflies(block, count / 2, gap));
        }
        copy(origin, part, (host, device) -> stream.download(device, host));
        stream.finish();
        done.accept((long) count * IntMath.log2(count / part.columns(), RoundingMode.UNNECESSARY));
    }

    private void copy(int origin, Part part, BiConsumer<MemorySegment, DeviceBuffer> copy) {
        int run = part.columns() == part.rowStride() ? count : part.columns();
        for (long row = 0; row < count / run; row++) {
            long first = origin + row * part.rowStride() + part.firstColumn();
            copy.accept(
                    points.asSlice(first * POINT_BYTES, (long) run * POINT_BYTES), block.from(row * run * POINT_BYTES));
        }
    }
}
