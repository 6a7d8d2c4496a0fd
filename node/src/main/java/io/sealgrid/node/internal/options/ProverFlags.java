package io.sealgrid.node.internal.options;

import io.sealgrid.kernels.ProverOptions;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The devices of a node, and what each may take. */
public final class ProverFlags {
    @Spec(Spec.Target.MIXEE)
    public CommandSpec command;

    @Mixin
    public DeviceChoice devices = new DeviceChoice();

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
    public Count witnessThreads;

    /** On the command line, that is. Settings are for all of a host's commands, and each takes what it needs. */
    boolean anyGiven() {
        return Stream.of("--devices", "--device-memory", "--witness-threads")
                .anyMatch(command.commandLine().getParseResult()::hasMatchedOption);
    }

    public ProverOptions options() {
        ProverOptions defaults = ProverOptions.defaults();
        return new ProverOptions(
                deviceMemory == null ? defaults.deviceMemory() : OptionalLong.of(deviceMemory.bytes()),
                witnessThreads == null ? defaults.witnessThreads() : witnessThreads.value());
    }
}
