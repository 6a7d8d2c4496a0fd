package io.sealgrid.kernels.internal.msm;

import static com.google.common.base.Preconditions.checkArgument;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.r1cs.Query;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * The part of a section's sum that belongs to field variables. They sit at fixed places, so their points are gathered
 * once and stay on the device.
 */
public final class FieldMsm {
    private static final int GATHER_CHUNK = 1 << 16;

    private final Group group;
    private final Query query;
    private final DeviceBuffer points;
    private final DeviceBuffer slots;
    private final Msm msm;

    public FieldMsm(Group group, Query query, MsmPlan plan, Card card, Allocator lasting, Allocator scratch) {
        this.group = group;
        this.query = query;
        long count = query.fieldCount();
        checkArgument(count > 0, "a query has no field variable");
        points = lasting.take(count * group.affineBytes());
        slots = lasting.take(count * Integer.BYTES);
        msm = plan.layOut(group, count, count, card, scratch);
    }

    public void load(GpuStream stream, MemorySegment section) {
        stream.uploadNow(MemorySegment.ofArray(query.fieldSlots()), slots);
        int[] indexes = query.fieldPoints();
        long size = group.affineBytes();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment chunk = arena.allocate(GATHER_CHUNK * size);
            for (int first = 0; first < indexes.length; first += GATHER_CHUNK) {
                int count = Math.min(GATHER_CHUNK, indexes.length - first);
                for (int i = 0; i < count; i++) {
                    MemorySegment.copy(section, indexes[first + i] * size, chunk, i * size, size);
                }
                stream.uploadNow(chunk.asSlice(0, count * size), points.from(first * size));
            }
        }
    }

    public void compute(GpuStream stream, DeviceBuffer witnessFields, DeviceBuffer result) {
        msm.add(stream, 0, points, ScalarSource.gathered(witnessFields, slots));
        msm.finish(stream, result);
    }

    public Point read(MemorySegment result) {
        return msm.read(result);
    }
}
