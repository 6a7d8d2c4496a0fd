package io.sealgrid.kernels.internal.msm;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.IntMath;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.proofs.field.Fr;
import java.math.RoundingMode;

/** The scalars of an MSM on a GPU, recoded for its windows. digits.cuh has the format. */
public record Digits(Windows windows, DeviceBuffer planes) {
    private static final int THREADS = 256;

    public int count() {
        return (int) (planes.bytes() / Fr.BYTES);
    }

    /** From plain numbers in bit-reversed order, in another buffer. Their count is a power of two, and at least 4. */
    public void recodeReversed(GpuStream stream, DeviceBuffer scalars) {
        checkArgument(count() >= 4, "%s scalars are too few", count());
        long[] bias = windows.bias();
        stream.launchFor(
                "recode_reversed",
                count(),
                THREADS,
                planes.address(),
                scalars.address(),
                IntMath.log2(count(), RoundingMode.UNNECESSARY),
                bias[0],
                bias[1],
                bias[2],
                bias[3]);
    }

    /** From those elements of a vector in Montgomery form that the 32-bit slots name. */
    public void recodeGathered(GpuStream stream, DeviceBuffer values, DeviceBuffer slots) {
        long[] bias = windows.bias();
        stream.launchFor(
                "recode_gathered",
                count(),
                THREADS,
                planes.address(),
                values.address(),
                slots.address(),
                count(),
                bias[0],
                bias[1],
                bias[2],
                bias[3]);
    }

    /** From the field variables of a witness, with a scalar for each selected variable. That of a bit is zero. */
    public void recodeSelected(GpuStream stream, DeviceBuffer values, SelectionTable selected, SelectionTable fields) {
        long[] bias = windows.bias();
        stream.launchFor(
                "recode_selected",
                selected.variables(),
                THREADS,
                planes.address(),
                count(),
                values.address(),
                selected.address(),
                fields.address(),
                selected.variables(),
                bias[0],
                bias[1],
                bias[2],
                bias[3]);
    }
}
