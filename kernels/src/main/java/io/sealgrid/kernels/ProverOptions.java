package io.sealgrid.kernels;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.OptionalLong;

/**
 * The resources that a prover may take.
 *
 * @param deviceMemory a limit in bytes on a GPU's memory, the driver's own share included; else all that is free
 * @param witnessThreads the threads that make witnesses for this device
 */
public record ProverOptions(OptionalLong deviceMemory, int witnessThreads) {
    public ProverOptions {
        checkArgument(witnessThreads > 0, "a prover needs a witness thread, not %s", witnessThreads);
    }

    /** The options for one of several devices, which share the witness threads so that they cannot crowd out the rest. */
    public ProverOptions sharedBy(int devices) {
        return new ProverOptions(deviceMemory, Math.max(1, witnessThreads / devices));
    }

    /** Leaves one processor to the threads that feed the device. The JVM's count follows the cgroup's limit. */
    public static ProverOptions defaults() {
        return new ProverOptions(
                OptionalLong.empty(), Math.max(1, Runtime.getRuntime().availableProcessors() - 1));
    }
}
