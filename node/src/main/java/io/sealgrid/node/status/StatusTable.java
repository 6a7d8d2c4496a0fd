package io.sealgrid.node.status;

import static io.sealgrid.proofs.Quoting.printable;
import static java.util.stream.Collectors.joining;

import io.sealgrid.client.cluster.Survey.Entry;
import io.sealgrid.client.messages.NodeStatus;
import io.sealgrid.proofs.host.Sizes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The farm for a terminal: a heading for each node, a row for each device, and the sums. */
public final class StatusTable {
    private static final List<String> HEADER = List.of(
            "DEVICE",
            "NAME",
            "STATE",
            "RUN",
            "QUEUE",
            "BUSY",
            "KERNELS",
            "PER MIN",
            "MEMORY",
            "SRS",
            "OLDEST PARTITION");

    private StatusTable() {}

    public static String of(List<Entry> farm) {
        List<NodeStatus.Device> devices =
                farm.stream().flatMap(entry -> devices(entry).stream()).toList();
        int[] widths = IntStream.range(0, HEADER.size())
                .map(column -> devices.stream()
                        .mapToInt(device -> cells(device).get(column).length())
                        .reduce(HEADER.get(column).length(), Math::max))
                .toArray();
        List<String> lines = new ArrayList<>();
        for (Entry entry : farm) {
            lines.add(heading(entry));
            if (!devices(entry).isEmpty()) {
                lines.add(row(HEADER, widths));
            }
            for (NodeStatus.Device device : devices(entry)) {
                lines.add(row(cells(device), widths));
                if (!device.reason().isEmpty()) {
                    lines.add("    %s: %s".formatted(device.state(), device.reason()));
                }
            }
            lines.add("");
        }
        lines.add(sums(farm.size(), devices));
        // Other members chose much of this text.
        return lines.stream().map(line -> printable(line)).collect(joining("\n"));
    }

    private static List<NodeStatus.Device> devices(Entry entry) {
        return entry instanceof Entry.Answered answered ? answered.status().devices() : List.of();
    }

    private static String heading(Entry entry) {
        return switch (entry) {
            case Entry.Unknown(String node, String why) -> "node %s %s".formatted(node, why);
            case Entry.Answered(String node, NodeStatus status) ->
                "node %s is %s; up %s, %s of RAM; derived keys: %s; threads: %s"
                        .formatted(
                                node,
                                status.state(),
                                time(status.uptime()),
                                Sizes.format(status.residentBytes()),
                                status.derivedKeys().isEmpty() ? "none" : String.join(", ", status.derivedKeys()),
                                status.pools().stream()
                                        .map(pool -> pool.name() + " " + pool.threads())
                                        .collect(joining(", ")));
        };
    }

    private static List<String> cells(NodeStatus.Device device) {
        NodeStatus.Work work = device.work();
        NodeStatus.Memory memory = device.memory();
        return List.of(
                device.id(),
                device.name(),
                device.state(),
                work.running().size() + "/" + work.depth(),
                Integer.toString(work.queued()),
                Math.round(100 * device.use().busy()) + "%",
                Math.round(100 * device.use().kernels()) + "%",
                decimal(device.use().partitionsPerMinute()),
                Sizes.format(memory.usedBytes()) + " of " + Sizes.format(memory.totalBytes()),
                srs(device),
                work.running().stream()
                        .findFirst()
                        .map(oldest -> "%s #%d, %s".formatted(oldest.job(), oldest.partition(), time(oldest.elapsed())))
                        .orElse("-"));
    }

    private static String srs(NodeStatus.Device device) {
        Stream<String> onHostAlone = device.circuits().stream()
                .filter(circuit -> !device.resident().contains(circuit))
                .map(circuit -> "[" + circuit + "]");
        String circuits = device.circuits().isEmpty()
                ? "-"
                : Stream.concat(device.resident().stream(), onHostAlone).collect(joining(","));
        long streamed = device.memory().streamedSrsBytes();
        return streamed == 0 ? circuits : "%s (%s streams)".formatted(circuits, Sizes.format(streamed));
    }

    private static String row(List<String> cells, int[] widths) {
        return IntStream.range(0, cells.size())
                .mapToObj(i -> "  " + cells.get(i)
                        + " ".repeat(widths[i] - cells.get(i).length()))
                .collect(joining())
                .stripTrailing();
    }

    private static String sums(int nodes, List<NodeStatus.Device> devices) {
        return "nodes %d, devices %d, running %d, queued %d, partitions a minute %s"
                .formatted(
                        nodes,
                        devices.size(),
                        devices.stream()
                                .mapToInt(device -> device.work().running().size())
                                .sum(),
                        devices.stream()
                                .mapToInt(device -> device.work().queued())
                                .sum(),
                        decimal(devices.stream()
                                .mapToDouble(device -> device.use().partitionsPerMinute())
                                .sum()));
    }

    private static String time(Duration time) {
        if (time.toMinutes() < 2) {
            return decimal(time.toMillis() / 1e3) + " s";
        }
        if (time.toHours() < 2) {
            return time.toMinutes() + " min";
        }
        return time.toDays() < 2 ? time.toHours() + " h" : time.toDays() + " days";
    }

    private static String decimal(double value) {
        return String.format(Locale.ROOT, "%.1f", value);
    }
}
