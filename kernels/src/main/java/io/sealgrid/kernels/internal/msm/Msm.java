package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import java.lang.foreign.MemorySegment;

/** A multi-scalar multiplication in device memory that is laid out beforehand, by an {@link MsmPlan}. */
public interface Msm {
    /** The most that {@link #finish} writes. */
    static long resultBytes(Group group) {
        return 2L * Windows.MAX_COUNT * group.jacobianBytes();
    }

    /** Adds affine points times their scalars. The points may come in chunks; a new sum begins with point 0. */
    void add(GpuStream stream, long firstPoint, DeviceBuffer points, ScalarSource scalars);

    /** Writes what {@link #read} takes. */
    void finish(GpuStream stream, DeviceBuffer result);

    /** The sum, from the host's copy of the result. */
    Point read(MemorySegment result);
}
