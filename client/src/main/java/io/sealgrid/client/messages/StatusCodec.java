package io.sealgrid.client.messages;

import io.sealgrid.client.internal.wire.Grid;
import java.time.Duration;
import java.util.List;

/** Between a {@link NodeStatus} and its Protobuf form. */
final class StatusCodec {
    private StatusCodec() {}

    static Grid.NodeStatus toWire(NodeStatus status) {
        return Grid.NodeStatus.newBuilder()
                .setState(status.state())
                .setUptimeMillis(status.uptime().toMillis())
                .setResidentBytes(status.residentBytes())
                .addAllPools(Wire.map(status.pools(), StatusCodec::writePool))
                .addAllDevices(Wire.map(status.devices(), StatusCodec::writeDevice))
                .addAllDerivedKeys(status.derivedKeys())
                .build();
    }

    static NodeStatus fromWire(Grid.NodeStatus in) {
        return new NodeStatus(
                in.getState(),
                Duration.ofMillis(in.getUptimeMillis()),
                in.getResidentBytes(),
                Wire.map(in.getPoolsList(), pool -> new NodeStatus.Pool(pool.getName(), pool.getThreads())),
                Wire.map(in.getDevicesList(), StatusCodec::readDevice),
                List.copyOf(in.getDerivedKeysList()));
    }

    private static Grid.Pool writePool(NodeStatus.Pool pool) {
        return Grid.Pool.newBuilder()
                .setName(pool.name())
                .setThreads(pool.threads())
                .build();
    }

    private static Grid.DeviceStatus writeDevice(NodeStatus.Device device) {
        return Grid.DeviceStatus.newBuilder()
                .setId(device.id())
                .setName(device.name())
                .setState(device.state())
                .setReason(Wire.bounded(device.reason()))
                .addAllCircuits(device.circuits())
                .addAllResident(device.resident())
                .setDepth(device.work().depth())
                .addAllRunning(Wire.map(device.work().running(), StatusCodec::writeRunning))
                .setQueued(device.work().queued())
                .setWaitingClients(device.work().waitingClients())
                .setProved(device.counts().proved())
                .setFailed(device.counts().failed())
                .setBadInput(device.counts().badInput())
                .setReused(device.counts().reused())
                .setBusy(device.use().busy())
                .setKernels(device.use().kernels())
                .setPartitionsPerMinute(device.use().partitionsPerMinute())
                .setTotalBytes(device.memory().totalBytes())
                .setUsedBytes(device.memory().usedBytes())
                .setResidentSrsBytes(device.memory().residentSrsBytes())
                .setStreamedSrsBytes(device.memory().streamedSrsBytes())
                .build();
    }

    private static NodeStatus.Device readDevice(Grid.DeviceStatus in) {
        return new NodeStatus.Device(
                in.getId(),
                in.getName(),
                in.getState(),
                in.getReason(),
                List.copyOf(in.getCircuitsList()),
                List.copyOf(in.getResidentList()),
                new NodeStatus.Work(
                        in.getDepth(),
                        Wire.map(in.getRunningList(), StatusCodec::readRunning),
                        in.getQueued(),
                        in.getWaitingClients()),
                new NodeStatus.Counts(in.getProved(), in.getFailed(), in.getBadInput(), in.getReused()),
                new NodeStatus.Use(in.getBusy(), in.getKernels(), in.getPartitionsPerMinute()),
                new NodeStatus.Memory(
                        in.getTotalBytes(), in.getUsedBytes(), in.getResidentSrsBytes(), in.getStreamedSrsBytes()));
    }

    private static Grid.Running writeRunning(NodeStatus.Running running) {
        return Grid.Running.newBuilder()
                .setJob(Wire.bounded(running.job()))
                .setPartition(running.partition())
                .setElapsedMillis(running.elapsed().toMillis())
                .build();
    }

    private static NodeStatus.Running readRunning(Grid.Running in) {
        return new NodeStatus.Running(in.getJob(), in.getPartition(), Duration.ofMillis(in.getElapsedMillis()));
    }
}
