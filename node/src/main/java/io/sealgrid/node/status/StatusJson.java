package io.sealgrid.node.status;

import com.google.common.collect.ImmutableMap;
import io.sealgrid.client.cluster.Survey.Entry;
import io.sealgrid.client.messages.NodeStatus;
import io.sealgrid.node.output.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The farm as a tree for {@link Json}. {@code docs/monitoring.md} lists the keys. */
public final class StatusJson {
    private record Farm(List<Record> nodes) {}

    private record SilentNode(String name, String state, String reason, List<Device> devices) {}

    private record Node(
            String name,
            String state,
            double uptimeSeconds,
            long residentBytes,
            Map<String, Integer> threads,
            List<String> derivedKeys,
            List<Device> devices) {}

    private record Device(
            String id,
            String name,
            String state,
            String reason,
            List<String> circuits,
            List<String> resident,
            int depth,
            List<Running> running,
            int queued,
            int waitingClients,
            long proved,
            long failed,
            long badInput,
            long reused,
            double busy,
            double kernels,
            double partitionsPerMinute,
            long memoryBytes,
            long usedBytes,
            long residentSrsBytes,
            long streamedSrsBytes) {}

    private record Running(String job, int partition, double seconds) {}

    private StatusJson() {}

    public static Map<String, Object> of(List<Entry> farm) {
        return Json.tree(new Farm(farm.stream().map(StatusJson::node).toList()));
    }

    private static Record node(Entry entry) {
        return switch (entry) {
            case Entry.Unknown(String node, String why) -> new SilentNode(node, "unknown", why, List.of());
            case Entry.Answered(String node, NodeStatus status) ->
                new Node(
                        node,
                        status.state(),
                        seconds(status.uptime()),
                        status.residentBytes(),
                        status.pools().stream()
                                .collect(ImmutableMap.toImmutableMap(NodeStatus.Pool::name, NodeStatus.Pool::threads)),
                        status.derivedKeys(),
                        status.devices().stream().map(StatusJson::device).toList());
        };
    }

    private static Device device(NodeStatus.Device device) {
        NodeStatus.Work work = device.work();
        return new Device(
                device.id(),
                device.name(),
                device.state(),
                device.reason(),
                device.circuits(),
                device.resident(),
                work.depth(),
                work.running().stream().map(StatusJson::running).toList(),
                work.queued(),
                work.waitingClients(),
                device.counts().proved(),
                device.counts().failed(),
                device.counts().badInput(),
                device.counts().reused(),
                device.use().busy(),
                device.use().kernels(),
                device.use().partitionsPerMinute(),
                device.memory().totalBytes(),
                device.memory().usedBytes(),
                device.memory().residentSrsBytes(),
                device.memory().streamedSrsBytes());
    }

    private static Running running(NodeStatus.Running running) {
        return new Running(running.job(), running.partition(), seconds(running.elapsed()));
    }

    private static double seconds(Duration time) {
        return time.toMillis() / 1e3;
    }
}
