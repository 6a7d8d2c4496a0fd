package io.sealgrid.node.monitoring;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.sealgrid.client.messages.DeviceState;
import io.sealgrid.client.messages.NodeStatus;
import io.sealgrid.kernels.Span;
import io.sealgrid.node.server.ProvedPartition;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;

/** A node's metrics, as {@code docs/monitoring.md} lists them. No label holds a client's text. Thread-safe. */
final class NodeMetrics {
    /** From a small sector on a GPU to a large one on a CPU. */
    private static final Duration[] BUCKETS = LongStream.of(
                    100, 250, 500, 1_000, 2_000, 4_000, 8_000, 15_000, 30_000, 60_000, 300_000, 1_800_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Monitor monitor;

    /** As of the scrape that is under way, so that its figures fit each other. */
    private final Map<String, NodeStatus.Device> devices = new HashMap<>();

    NodeMetrics(Monitor monitor) {
        this.monitor = monitor;
        new UptimeMetrics().bindTo(registry);
        gauge(
                "sealgrid_ready",
                "1 if the node takes work",
                Tags.empty(),
                () -> monitor.state().equals(Monitor.READY) ? 1 : 0);
        gauge("sealgrid_farm_nodes", "The nodes that this one sees, itself included", Tags.empty(), monitor::farmNodes);
        monitor.onProved(this::record);
    }

    /** In Prometheus's text format. */
    synchronized String scrape() {
        for (NodeStatus.Device device : monitor.status().devices()) {
            if (devices.put(device.id(), device) == null) {
                new DeviceMeters(device.id()).register(device);
            }
        }
        return registry.scrape();
    }

    private void record(ProvedPartition proved) {
        Tags device = Tags.of("device", proved.device(), "circuit", proved.circuit());
        Timer.builder("sealgrid_partition_duration")
                .description("From a partition's arrival at the node to its proof")
                .tags(device)
                .serviceLevelObjectives(BUCKETS)
                .register(registry)
                .record(proved.elapsed());
        Counter.builder("sealgrid_uploaded_bytes")
                .description("Copied to the device for proved partitions")
                .tags(device)
                .register(registry)
                .increment((double) proved.proof().uploadedBytes());
        for (Span span : proved.proof().spans()) {
            Counter.builder("sealgrid_stage_seconds")
                    .description("Time in each stage of proved partitions")
                    .tags(device.and("lane", span.lane().name().toLowerCase(Locale.ROOT), "stage", span.stage()))
                    .register(registry)
                    .increment((span.endNanos() - span.startNanos()) / 1e9);
        }
    }

    private void gauge(String name, String help, Tags tags, DoubleSupplier value) {
        Gauge.builder(name, value::getAsDouble).description(help).tags(tags).register(registry);
    }

    /** The meters that read one device's status. */
    private final class DeviceMeters {
        private final String id;

        DeviceMeters(String id) {
            this.id = id;
        }

        void register(NodeStatus.Device first) {
            add("model", "Always 1", _ -> 1, "model", first.name());
            for (DeviceState state : DeviceState.values()) {
                String name = state.toString();
                add("state", "1 for the state that it is in", d -> d.state().equals(name) ? 1 : 0, "state", name);
            }
            add(
                    "running_partitions",
                    "Partitions in its pipeline",
                    d -> d.work().running().size());
            add(
                    "queued_partitions",
                    "Partitions on the node that wait for it",
                    d -> d.work().queued());
            add(
                    "waiting_clients",
                    "Clients that have more work for it",
                    d -> d.work().waitingClients());
            add(
                    "busy_ratio",
                    "The share of the last minute with a partition",
                    d -> d.use().busy());
            add("memory_bytes", "All of its memory", d -> (double) d.memory().totalBytes());
            add("used_bytes", "The memory that the node holds on it", d ->
                    (double) d.memory().usedBytes());
            String srs = "The SRS that stays on it, or is uploaded for each use";
            add("srs_bytes", srs, d -> (double) d.memory().residentSrsBytes(), "place", "resident");
            add("srs_bytes", srs, d -> (double) d.memory().streamedSrsBytes(), "place", "streamed");
            count("proved", NodeStatus.Counts::proved);
            count("failed", NodeStatus.Counts::failed);
            count("bad_input", NodeStatus.Counts::badInput);
            count("reused", NodeStatus.Counts::reused);
        }

        private void add(String name, String help, ToDoubleFunction<NodeStatus.Device> value, String... tags) {
            gauge("sealgrid_device_" + name, help, Tags.of(tags).and("device", id), () -> value.applyAsDouble(now()));
        }

        private void count(String outcome, ToDoubleFunction<NodeStatus.Counts> value) {
            // Micrometer holds the state object weakly, so it must be one that lives on.
            FunctionCounter.builder("sealgrid_partitions", monitor, _ -> value.applyAsDouble(now().counts()))
                    .description("Partitions by how they ended")
                    .tags("device", id, "outcome", outcome)
                    .register(registry);
        }

        private NodeStatus.Device now() {
            return requireNonNull(devices.get(id));
        }
    }
}
