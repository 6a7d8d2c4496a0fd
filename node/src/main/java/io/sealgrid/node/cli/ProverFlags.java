package io.sealgrid.node.cli;

import io.sealgrid.kernels.ProverOptions;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The devices of a node, and what each may take. */
final class ProverFlags {
    @Mixin
    DeviceChoice devices = new DeviceChoice();

    @Option(
            names = "--device-memory",
            paramLabel = "SIZE",
            description = "The most memory to take on each GPU, such as 15GiB. Default: all that is free.")
    @Nullable
    ByteSize deviceMemory;

    @Option(
            names = "--witness-threads",
            paramLabel = "N",
            description = "Threads that make witnesses, shared out among the devices. Default: one less than the CPUs.")
    @Nullable
    Count witnessThreads;

    boolean anyGiven() {
        return devices.selection != null || deviceMemory != null || witnessThreads != null;
    }

    ProverOptions options() {
        ProverOptions defaults = ProverOptions.defaults();
        return new ProverOptions(
                deviceMemory == null ? defaults.deviceMemory() : OptionalLong.of(deviceMemory.bytes()),
                witnessThreads == null ? defaults.witnessThreads() : witnessThreads.value());
    }
}
