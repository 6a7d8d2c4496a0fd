package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.proofs.field.Fr;

/** Where an MSM finds its scalars on the device. digits.cuh has the kernels. */
@FunctionalInterface
public interface ScalarSource {
    /** Fills the digits with those of the points from {@code firstPoint} on. */
    void recode(GpuStream stream, Digits digits, int firstPoint);

    /** A vector of numbers below r. */
    static ScalarSource plain(DeviceBuffer scalars) {
        return (stream, digits, first) -> digits.recodePlain(stream, scalars.from((long) first * Fr.BYTES));
    }

    /** The same in bit-reversed order. */
    static ScalarSource reversed(DeviceBuffer scalars) {
        return (stream, digits, first) -> digits.recodeReversed(stream, scalars, first);
    }

    /** Those elements of a vector in Montgomery form that the 32-bit slots name. */
    static ScalarSource gathered(DeviceBuffer values, DeviceBuffer slots) {
        return (stream, digits, first) ->
                digits.recodeGathered(stream, values, slots.from((long) first * Integer.BYTES));
    }

    /** One for each selected variable, from the bits and the field variables of a witness. */
    static ScalarSource selected(
            DeviceBuffer bits, DeviceBuffer values, SelectionTable selected, SelectionTable fields) {
        return (stream, digits, first) -> digits.recodeSelected(stream, bits, values, selected, fields, first);
    }
}
