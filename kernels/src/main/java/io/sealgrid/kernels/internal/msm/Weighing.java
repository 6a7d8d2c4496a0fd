package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.proofs.curve.Point;
import java.lang.foreign.MemorySegment;

/** Finds the sum of (k + 1) times bucket k, for each window of an MSM. */
sealed interface Weighing permits XyzzWeighing, AffineWeighing {
    /** Writes what {@link #windowSum} takes. */
    void weigh(GpuStream stream, DeviceBuffer result);

    /** From the host's copy of the result. */
    Point windowSum(MemorySegment result, int window);
}
