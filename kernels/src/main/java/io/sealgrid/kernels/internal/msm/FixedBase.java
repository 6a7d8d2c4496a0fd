package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.Gpu;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.Session;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.LongConsumer;

/** Multiples of a group's generator, for a test setup. fixed_base.cuh has the kernels. */
public final class FixedBase {
    /** From this many points on, twice its size, the wide table pays. */
    public static final int WIDE_FROM = (1 << 21) + 1;

    private static final int SCALAR_BITS = 256;
    private static final int NARROW = 8;
    private static final int WIDE = 16;
    private static final int MAX_CHUNK = 1 << 22;
    private static final int POINTS_PER_INVERSION = 64;

    private record MultiplyBase(
            Group group, DeviceBuffer products, DeviceBuffer slots, int count, DeviceBuffer table, int width)
            implements PointKernel {}

    private record NormalizePoints(Group group, DeviceBuffer affine, DeviceBuffer points, int count)
            implements PointKernel {}

    private final Group group;
    private final Session session;
    private final GpuStream stream;
    private final DeviceBuffer slots;
    private final DeviceBuffer products;

    private FixedBase(Group group, long chunk, Session session) {
        this.group = group;
        this.session = session;
        stream = session.newStream(false);
        slots = session.take(chunk * group.affineBytes());
        products = session.take(chunk * Coordinates.XYZZ.bytes(group));
    }

    /** See {@link Device#exponentiate}. */
    public static void exponentiate(Gpu gpu, Group group, MemorySegment points, LongConsumer pointsDone) {
        long count = points.byteSize() / group.affineBytes();
        try (Session session = new Session(gpu);
                Arena arena = Arena.ofConfined()) {
            FixedBase base = new FixedBase(group, Math.min(count, MAX_CHUNK), session);
            MemorySegment table = narrowTable(group, arena);
            // The wide table halves the work for each point, and is made with the narrow one.
            int width = count >= WIDE_FROM ? WIDE : NARROW;
            if (width == WIDE) {
                MemorySegment wide = wideTableScalars(group, arena);
                base.multiply(wide, table, NARROW, _ -> {});
                table = wide;
            }
            if (count > MAX_CHUNK) {
                session.pin(points);
            }
            base.multiply(points, table, width, pointsDone);
        }
    }

    private void multiply(MemorySegment points, MemorySegment hostTable, int width, LongConsumer pointsDone) {
        DeviceBuffer table = session.take(hostTable.byteSize());
        stream.uploadNow(hostTable, table);
        for (long done = 0; done < points.byteSize(); done += slots.bytes()) {
            MemorySegment chunk = points.asSlice(done, Math.min(slots.bytes(), points.byteSize() - done));
            int count = (int) (chunk.byteSize() / group.affineBytes());
            stream.upload(chunk, slots);
            stream.launchFor(count, new MultiplyBase(group, products, slots, count, table, width));
            stream.launchFor(
                    Math.ceilDiv(count, POINTS_PER_INVERSION), new NormalizePoints(group, slots, products, count));
            stream.download(slots, chunk);
            stream.finish();
            pointsDone.accept(count);
        }
    }

    private static long tableSize(int width) {
        return (long) (SCALAR_BITS / width) << width;
    }

    private static MemorySegment narrowTable(Group group, Arena arena) {
        MemorySegment table = arena.allocate(tableSize(NARROW) * group.affineBytes(), Long.BYTES);
        Point multiple = group.generator();
        for (int window = 0; window < SCALAR_BITS / NARROW; window++) {
            Point step = multiple;
            for (int digit = 1; digit < 1 << NARROW; digit++) {
                multiple.writeAffine(table, (window << NARROW) + digit);
                multiple = multiple.plus(step);
            }
        }
        return table;
    }

    private static MemorySegment wideTableScalars(Group group, Arena arena) {
        MemorySegment table = arena.allocate(tableSize(WIDE) * group.affineBytes(), Long.BYTES);
        Fr multiple = Fr.ONE;
        for (int window = 0; window < SCALAR_BITS / WIDE; window++) {
            Fr step = multiple;
            for (long digit = 1; digit < 1 << WIDE; digit++) {
                multiple.write(table.asSlice(((window << WIDE) + digit) * group.affineBytes()), 0);
                multiple = multiple.plus(step);
            }
        }
        return table;
    }
}
