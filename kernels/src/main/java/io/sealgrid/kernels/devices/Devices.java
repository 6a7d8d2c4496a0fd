package io.sealgrid.kernels.devices;

import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.cpu.CpuDevice;
import java.util.List;
import java.util.Optional;

/** Turns a user's choice into open devices. */
public final class Devices {
    private Devices() {}

    /**
     * Opens devices, which the caller closes.
     *
     * @param selection {@code cpu}, or {@code auto} for the best that there is; anything else asks for GPUs
     * @throws DeviceException if GPUs are asked for and there are none; the CPU never stands in for them
     */
    public static List<Device> open(String selection) {
        if (selection.equals("cpu") || selection.equals("auto")) {
            return List.of(new CpuDevice());
        }
        throw new DeviceException("no GPU can be used: " + whyNoGpu().orElseThrow());
    }

    /** Empty if a GPU can be used. */
    public static Optional<String> whyNoGpu() {
        return Optional.of("the CUDA back end was not built");
    }
}
