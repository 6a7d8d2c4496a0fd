package io.sealgrid.node.server;

import io.sealgrid.kernels.PartitionProof;
import java.time.Duration;

/**
 * A partition that a device has proved and its node has verified.
 *
 * @param elapsed since the device admitted it
 */
public record ProvedPartition(
        String device,
        String circuit,
        String job,
        int partition,
        Duration elapsed,
        PartitionProof proof,
        String submitter) {
    /** From a submitter that gives no name. */
    public ProvedPartition(
            String device, String circuit, String job, int partition, Duration elapsed, PartitionProof proof) {
        this(device, circuit, job, partition, elapsed, proof, "");
    }
}
