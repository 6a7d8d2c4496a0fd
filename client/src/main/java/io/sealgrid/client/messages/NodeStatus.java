package io.sealgrid.client.messages;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import java.time.Duration;
import java.util.List;

/**
 * What a node is doing, for people and for metrics. States are text, so that a new one needs no new message.
 *
 * @param residentBytes the memory that the process holds, the SRS included
 * @param devices none while the node loads
 */
public record NodeStatus(String state, Duration uptime, long residentBytes, List<Pool> pools, List<Device> devices) {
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
        ByteArrayDataOutput out = Wire.writer();
        out.writeUTF(state);
        out.writeLong(uptime.toMillis());
        out.writeLong(residentBytes);
        Wire.writeList(out, pools, pool -> {
            out.writeUTF(pool.name());
            out.writeInt(pool.threads());
        });
        Wire.writeList(out, devices, device -> write(out, device));
        return out.toByteArray();
    }

    public static NodeStatus decode(byte[] message) {
        ByteArrayDataInput in = Wire.reader(message);
        return new NodeStatus(
                in.readUTF(),
                Duration.ofMillis(in.readLong()),
                in.readLong(),
                Wire.readList(in, () -> new Pool(in.readUTF(), in.readInt())),
                Wire.readList(in, () -> readDevice(in)));
    }

    private static void write(ByteArrayDataOutput out, Device device) {
        out.writeUTF(device.id());
        out.writeUTF(device.name());
        out.writeUTF(device.state());
        Wire.writeText(out, device.reason());
        Wire.writeList(out, device.circuits(), out::writeUTF);
        Wire.writeList(out, device.resident(), out::writeUTF);
        Work work = device.work();
        out.writeInt(work.depth());
        Wire.writeList(out, work.running(), running -> {
            Wire.writeText(out, running.job());
            out.writeInt(running.partition());
            out.writeLong(running.elapsed().toMillis());
        });
        out.writeInt(work.queued());
        out.writeInt(work.waitingClients());
        out.writeLong(device.counts().proved());
        out.writeLong(device.counts().failed());
        out.writeLong(device.counts().badInput());
        out.writeLong(device.counts().reused());
        out.writeDouble(device.use().busy());
        out.writeDouble(device.use().kernels());
        out.writeDouble(device.use().partitionsPerMinute());
        out.writeLong(device.memory().totalBytes());
        out.writeLong(device.memory().usedBytes());
        out.writeLong(device.memory().residentSrsBytes());
        out.writeLong(device.memory().streamedSrsBytes());
    }

    private static Device readDevice(ByteArrayDataInput in) {
        return new Device(
                in.readUTF(),
                in.readUTF(),
                in.readUTF(),
                in.readUTF(),
                Wire.readList(in, in::readUTF),
                Wire.readList(in, in::readUTF),
                new Work(
                        in.readInt(),
                        Wire.readList(
                                in, () -> new Running(in.readUTF(), in.readInt(), Duration.ofMillis(in.readLong()))),
                        in.readInt(),
                        in.readInt()),
                new Counts(in.readLong(), in.readLong(), in.readLong(), in.readLong()),
                new Use(in.readDouble(), in.readDouble(), in.readDouble()),
                new Memory(in.readLong(), in.readLong(), in.readLong(), in.readLong()));
    }
}
