package io.sealgrid.node.cli;

import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.devices.Devices;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which devices to use. */
final class DeviceChoice {
    @Option(
            names = "--devices",
            paramLabel = "cpu|all|ID,...",
            description =
                    "The CPU, all GPUs, or GPUs by number or UUID. Default: all GPUs, or the CPU if there are none.")
    @Nullable
    String selection;

    /** Falls back to the CPU only if nothing was asked for, and then says why. */
    List<Device> open(Context context) {
        List<Device> devices = context.devices().apply(selection == null ? "auto" : selection);
        if (!"cpu".equalsIgnoreCase(selection)
                && devices.stream().noneMatch(device -> device.info().gpu())) {
            Devices.whyNoGpu().ifPresent(why -> context.err().println("using the CPU: " + why));
        }
        return devices;
    }
}
