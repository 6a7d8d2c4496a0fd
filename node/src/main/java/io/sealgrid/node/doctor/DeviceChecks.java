package io.sealgrid.node.doctor;

import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.DeviceInfo;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.kernels.devices.Devices;
import io.sealgrid.proofs.host.Sizes;
import io.sealgrid.proofs.r1cs.Circuit;
import java.util.List;

/** Whether open devices can serve some circuits. */
public final class DeviceChecks {
    public static final String NO_GPU_REMEDY =
            "see that 'nvidia-smi -L' lists the cards for this user, and that --devices names them";

    /** More than this process's own context and a desktop hold. */
    private static final long IN_OTHER_USE = 2L << 30;

    private DeviceChecks() {}

    public static Finding room(Device device, List<List<Circuit>> residentSets, ProverOptions options) {
        DeviceInfo info = device.info();
        String name = "%s (%s, %s)".formatted(info.id(), info.name(), Sizes.format(info.memoryBytes()));
        try {
            residentSets.forEach(circuits -> device.requireRoom(circuits, options));
            return Finding.ok(name);
        } catch (DeviceException tooSmall) {
            String text = name + ": " + tooSmall.getMessage();
            long used = Devices.usedBytes(info);
            return used > IN_OTHER_USE
                    ? Finding.warn(
                            text,
                            "%s of it is in use; unless a running node holds that, stop what does"
                                    .formatted(Sizes.format(used)))
                    : Finding.fail(
                            text, "raise --device-memory, serve smaller circuits, or leave it out with --devices");
        }
    }

    public static Finding cpuInstead() {
        return Finding.warn(
                "a node would prove on the CPU, which suits only small sectors: "
                        + Devices.whyNoGpu().orElse("no GPU was opened"),
                NO_GPU_REMEDY);
    }
}
