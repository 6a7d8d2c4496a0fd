package io.sealgrid.client.messages;

import io.sealgrid.client.internal.wire.Grid;
import java.time.Duration;
import java.util.List;

/**
 * What a node is doing, for people and for metrics. States are text, so that a new one needs no new message.
 *
 * @param residentBytes the memory that the process holds, the SRS included
 * @param devices none while the node loads
 * @param derivedKeys the circuits that are loaded with a derived key
 */
public record NodeStatus(
        String state,
        Duration uptime,
        long residentBytes,
        List<Pool> pools,
        List<Device> devices,
        List<String> derivedKeys) {
    public NodeStatus(String state, Duration uptime, long residentBytes, List<Pool> pools, List<Device> devices) {
        this(state, uptime, residentBytes, pools, devices, List.of());
    }

    /** A thread pool's real limit. */
    public record Pool(String name, int threads) {}

    /**
     * One device.
     *
     * @param reason why it is in that state, or nothing
     * @param circuits those whose SRS is in the host's memory
     * @param resident those that the device is ready to prove
     */
    public record Device(
            String id,
            String name,
            String state,
            String reason,
            List<String> circuits,
            List<String> resident,
            Work work,
            Counts counts,
            Use use,
            Memory memory) {}

    /**
     * A device's partitions.
     *
     * @param depth how many it works on at once
     * @param running those, oldest first
     * @param queued those on the node that wait for a place
     * @param waitingClients the clients that hold more for it
     */
    public record Work(int depth, List<Running> running, int queued, int waitingClients) {}

    /** How a device's partitions have ended since the node started. Only {@code failed} is the device's fault. */
    public record Counts(long proved, long failed, long badInput, long reused) {}

    /** A partition in a device's pipeline. */
    public record Running(String job, int partition, Duration elapsed) {}

    /**
     * Measured over the last minute.
     *
     * @param busy the share of the time in which the device had a partition
     * @param kernels the share in which a GPU ran kernels
     */
    public record Use(double busy, double kernels, double partitionsPerMinute) {}

    /** A device's memory, and how much of the SRS stays in it or is uploaded for each use. */
    public record Memory(long totalBytes, long usedBytes, long residentSrsBytes, long streamedSrsBytes) {}

    public byte[] encode() {
        return Wire.frame(StatusCodec.toWire(this));
    }

    public static NodeStatus decode(byte[] message) {
        return StatusCodec.fromWire(Wire.unframe(message, Grid.NodeStatus.parser()));
    }
}
