package io.sealgrid.kernels.internal.msm;

import com.google.common.math.LongMath;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.Kernel;
import io.sealgrid.proofs.field.Fr;
import java.math.RoundingMode;

/** Some scalars of an MSM on a GPU, recoded for its windows. digits.cuh has the format. */
public record Digits(Windows windows, DeviceBuffer planes) {
    interface Recode extends Kernel {
        @Override
        default int threadsPerBlock() {
            return 256;
        }
    }

    private record Bias(long bias0, long bias1, long bias2, long bias3) {}

    private record RecodePlain(DeviceBuffer planes, int count, DeviceBuffer scalars, Bias bias) implements Recode {}

    private record RecodeReversed(
            DeviceBuffer planes, int count, DeviceBuffer scalars, int log2Size, int first, Bias bias)
            implements Recode {}

    private record RecodeGathered(DeviceBuffer planes, int count, DeviceBuffer values, DeviceBuffer slots, Bias bias)
            implements Recode {}

    private record RecodeSelected(
            DeviceBuffer planes,
            int count,
            DeviceBuffer bits,
            DeviceBuffer values,
            DeviceBuffer selected,
            DeviceBuffer fields,
            int first,
            int firstVariable,
            int endVariable,
            Bias bias)
            implements Recode {}

    int count() {
        return (int) (planes.bytes() / Fr.BYTES);
    }

    void recodePlain(GpuStream stream, DeviceBuffer scalars) {
        stream.launchFor(count(), new RecodePlain(planes, count(), scalars, bias()));
    }

    void recodeReversed(GpuStream stream, DeviceBuffer scalars, int first) {
        int log2Size = LongMath.log2(scalars.bytes() / Fr.BYTES, RoundingMode.UNNECESSARY);
        stream.launchFor(
                4L * Math.ceilDiv(count(), 4), new RecodeReversed(planes, count(), scalars, log2Size, first, bias()));
    }

    void recodeGathered(GpuStream stream, DeviceBuffer values, DeviceBuffer slots) {
        stream.launchFor(count(), new RecodeGathered(planes, count(), values, slots, bias()));
    }

    void recodeSelected(
            GpuStream stream,
            DeviceBuffer bits,
            DeviceBuffer values,
            SelectionTable selected,
            SelectionTable fields,
            int first) {
        int from = selected.variable(first);
        int to = selected.variable(first + count() - 1) + 1;
        stream.launchFor(
                to - from,
                new RecodeSelected(
                        planes, count(), bits, values, selected.table(), fields.table(), first, from, to, bias()));
    }

    private Bias bias() {
        long[] limbs = windows.bias();
        return new Bias(limbs[0], limbs[1], limbs[2], limbs[3]);
    }
}
