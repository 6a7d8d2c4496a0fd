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

    /** Leaves one processor to the threads that feed the device. The JVM's count follows the cgroup's limit. */
    public static ProverOptions defaults() {
        return new ProverOptions(
                OptionalLong.empty(), Math.max(1, Runtime.getRuntime().availableProcessors() - 1));
    }
}
