package io.sealgrid.node.status;

import com.google.common.collect.ImmutableMap;
import io.sealgrid.client.cluster.Survey.Entry;
import io.sealgrid.client.messages.NodeStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The farm as a tree for {@link io.sealgrid.node.output.Json}. {@code docs/monitoring.md} lists the keys. */
public final class StatusJson {
    private StatusJson() {}

    public static Map<String, Object> of(List<Entry> farm) {
        return Map.of("nodes", farm.stream().map(StatusJson::node).toList());
    }

    private static Map<String, Object> node(Entry entry) {
        return switch (entry) {
            case Entry.Unknown(String node, String why) ->
                ImmutableMap.of("name", node, "state", "unknown", "reason", why, "devices", List.of());
            case Entry.Answered(String node, NodeStatus status) ->
                ImmutableMap.<String, Object>builder()
                        .put("name", node)
                        .put("state", status.state())
                        .put("uptime_seconds", seconds(status.uptime()))
                        .put("resident_bytes", status.residentBytes())
                        .put(
                                "threads",
                                status.pools().stream()
                                        .collect(ImmutableMap.toImmutableMap(
                                                NodeStatus.Pool::name, NodeStatus.Pool::threads)))
                        .put(
                                "devices",
                                status.devices().stream()
                                        .map(StatusJson::device)
                                        .toList())
                        .buildOrThrow();
        };
    }

    private static Map<String, Object> device(NodeStatus.Device device) {
        NodeStatus.Work work = device.work();
        return ImmutableMap.<String, Object>builder()
                .put("id", device.id())
                .put("name", device.name())
                .put("state", device.state())
                .put("reason", device.reason())
                .put("circuits", device.circuits())
                .put("resident", device.resident())
                .put("depth", work.depth())
                .put("running", work.running().stream().map(StatusJson::running).toList())
                .put("queued", work.queued())
                .put("waiting_clients", work.waitingClients())
                .put("proved", device.counts().proved())
                .put("failed", device.counts().failed())
                .put("bad_input", device.counts().badInput())
                .put("reused", device.counts().reused())
                .put("busy", device.use().busy())
                .put("kernels", device.use().kernels())
                .put("partitions_per_minute", device.use().partitionsPerMinute())
                .put("memory_bytes", device.memory().totalBytes())
                .put("used_bytes", device.memory().usedBytes())
                .put("resident_srs_bytes", device.memory().residentSrsBytes())
                .put("streamed_srs_bytes", device.memory().streamedSrsBytes())
                .buildOrThrow();
    }

    private static Map<String, Object> running(NodeStatus.Running running) {
        return ImmutableMap.of(
                "job", running.job(), "partition", running.partition(), "seconds", seconds(running.elapsed()));
    }

    private static double seconds(Duration time) {
        return time.toMillis() / 1e3;
    }
}
