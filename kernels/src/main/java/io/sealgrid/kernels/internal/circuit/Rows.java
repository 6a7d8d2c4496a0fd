package io.sealgrid.kernels.internal.circuit;

import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.proofs.r1cs.Side;

/** A, B and C times one witness, on the device. */
@FunctionalInterface
public interface Rows {
    /** Replaces the values of the whole domain by those of one side, or multiplies them by those. */
    void evaluate(GpuStream stream, Side side, DeviceBuffer values, boolean multiply);
}
