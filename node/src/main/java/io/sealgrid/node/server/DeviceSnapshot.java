package io.sealgrid.node.server;

import io.sealgrid.client.messages.DeviceState;
import io.sealgrid.kernels.DeviceInfo;
import io.sealgrid.kernels.MemoryUse;
import java.util.List;

/**
 * One device at one moment.
 *
 * @param reason why it is quarantined, or empty
 * @param depth the partitions that it works on at once
 * @param memory zeros while it has no prover
 * @param circuits those whose SRS is in the host's memory
 * @param resident those that it is ready to prove
 * @param running the partitions that it has admitted, oldest first; those past the depth wait their turn
 * @param waitingClients the clients that have more work for it
 */
public record DeviceSnapshot(
        DeviceInfo info,
        DeviceState state,
        String reason,
        int depth,
        MemoryUse memory,
        List<String> circuits,
        List<String> resident,
        List<Running> running,
        int waitingClients,
        Counts counts) {
    /** A partition that was admitted at that {@link System#nanoTime}. */
    public record Running(String job, int partition, String circuit, long startNanos) {}

    /** Partitions since the node started. */
    public record Counts(long proved, long failed, long badInput, long reused) {}
}
