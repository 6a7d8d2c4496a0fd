package io.sealgrid.node.bench;

import static java.util.Comparator.comparingLong;

import io.sealgrid.client.PartitionReport;
import io.sealgrid.client.Stage;
import io.sealgrid.node.output.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Stages in Chrome's Trace Event Format, which Perfetto opens. The client and each device are a process, and a lane is
 * as many threads as it has stages at once, because the slices of one thread may only nest.
 */
final class Trace {
    private static final String CLIENT = "client";

    private record Slice(
            String ph, int pid, int tid, String cat, String name, long ts, long dur, Map<String, String> args) {}

    private record Metadata(String ph, int pid, int tid, String name, Map<String, String> args) {}

    /** For each process, each stage with the partitions that it served: one pass over the SRS may serve several. */
    private final Map<String, Map<Stage, List<String>>> processes = new LinkedHashMap<>();

    private final long originNanos;

    Trace(long originNanos) {
        this.originNanos = originNanos;
    }

    static Trace of(List<SectorRun> runs) {
        Trace trace = new Trace(runs.getFirst().startNanos());
        for (SectorRun run : runs) {
            trace.add(CLIENT, new Stage("cpu", "parse", run.startNanos(), run.parsedNanos()), run.name());
            List<PartitionReport> partitions = run.proof().partitions();
            for (int i = 0; i < partitions.size(); i++) {
                PartitionReport partition = partitions.get(i);
                String work = run.name() + ", partition " + i;
                partition.stages().forEach(stage -> trace.add("device " + partition.device(), stage, work));
                long end = run.parsedNanos() + partition.elapsed().toNanos();
                trace.add(
                        CLIENT,
                        new Stage(
                                "cpu", "verify", end - partition.verification().toNanos(), end),
                        work);
            }
        }
        return trace;
    }

    void add(String process, Stage stage, String work) {
        processes
                .computeIfAbsent(process, _ -> new LinkedHashMap<>())
                .computeIfAbsent(stage, _ -> new ArrayList<>())
                .add(work);
    }

    String toJson() {
        List<Record> events = new ArrayList<>();
        int id = 0;
        for (Map.Entry<String, Map<Stage, List<String>>> process : processes.entrySet()) {
            int pid = ++id;
            events.add(name("process_name", pid, pid, process.getKey()));
            for (Map.Entry<String, List<Stage>> track :
                    tracks(process.getValue()).entrySet()) {
                int tid = ++id;
                events.add(name("thread_name", pid, tid, track.getKey()));
                for (Stage stage : track.getValue()) {
                    events.add(slice(pid, tid, stage, process.getValue().getOrDefault(stage, List.of())));
                }
            }
        }
        return Json.pretty(Map.of("traceEvents", events));
    }

    /** Puts each stage on the first track of its lane that is free when it starts. */
    private static Map<String, List<Stage>> tracks(Map<Stage, List<String>> stages) {
        Map<String, List<Stage>> tracks = new TreeMap<>();
        for (Stage stage : stages.keySet().stream()
                .sorted(comparingLong(Stage::startNanos))
                .toList()) {
            for (int number = 1; ; number++) {
                List<Stage> track =
                        tracks.computeIfAbsent("%s %02d".formatted(stage.lane(), number), _ -> new ArrayList<>());
                if (track.isEmpty() || track.getLast().endNanos() <= stage.startNanos()) {
                    track.add(stage);
                    break;
                }
            }
        }
        return tracks;
    }

    private Slice slice(int pid, int tid, Stage stage, List<String> work) {
        long start = micros(stage.startNanos());
        return new Slice(
                "X",
                pid,
                tid,
                stage.lane(),
                stage.name(),
                start,
                micros(stage.endNanos()) - start,
                Map.of("for", String.join("; ", work)));
    }

    private long micros(long nanos) {
        return (nanos - originNanos) / 1_000;
    }

    private static Metadata name(String kind, int pid, int tid, String name) {
        return new Metadata("M", pid, tid, kind, Map.of("name", name));
    }
}
