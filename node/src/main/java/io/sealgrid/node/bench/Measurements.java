package io.sealgrid.node.bench;

import static java.util.Comparator.comparingLong;

import com.google.common.math.Quantiles;
import io.sealgrid.client.PartitionReport;
import io.sealgrid.node.server.DeviceSnapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * What a benchmark saw, and the figures that follow from it.
 *
 * @param sustainedCpu the process's CPU time during the sustained sectors
 */
record Measurements(
        String circuit,
        List<DeviceSnapshot> devices,
        Duration startToReady,
        SectorRun warmUp,
        SectorRun alone,
        List<SectorRun> sustained,
        Duration sustainedCpu,
        long peakRssBytes,
        long peakVramBytes) {
    /** A sustained sector's end: the time since the end before it, or since the start for the first. */
    record Finish(double seconds, long rssBytes) {}

    static double seconds(long nanos) {
        return nanos / 1e9;
    }

    static double fileToProofSeconds(SectorRun run) {
        return seconds(run.endNanos() - run.startNanos());
    }

    List<Finish> finishes() {
        List<Finish> finishes = new ArrayList<>();
        long previous = sustained.getFirst().startNanos();
        for (SectorRun run :
                sustained.stream().sorted(comparingLong(SectorRun::endNanos)).toList()) {
            finishes.add(new Finish(seconds(run.endNanos() - previous), run.rssBytes()));
            previous = run.endNanos();
        }
        return finishes;
    }

    /** From opening the first file to the last proof, so filling and draining the pipeline count against it. */
    double sustainedSeconds() {
        return finishes().stream().mapToDouble(Finish::seconds).sum() / sustained.size();
    }

    double cpuSecondsPerSector() {
        return seconds(sustainedCpu.toNanos()) / sustained.size();
    }

    double uploadedBytesPerSector() {
        return (double) partitions().stream()
                        .mapToLong(PartitionReport::uploadedBytes)
                        .sum()
                / sustained.size();
    }

    double parseSeconds() {
        return Quantiles.median()
                .compute(sustained.stream()
                        .map(run -> seconds(run.parsedNanos() - run.startNanos()))
                        .toList());
    }

    double verifySeconds() {
        return Quantiles.median()
                .compute(partitions().stream()
                        .map(partition -> seconds(partition.verification().toNanos()))
                        .toList());
    }

    long plannedVramBytes() {
        return devices.stream()
                .filter(device -> device.info().gpu())
                .mapToLong(device -> device.memory().deviceBytes())
                .max()
                .orElse(0);
    }

    List<StageTime> stages() {
        return StageTime.of(partitions().stream().map(PartitionReport::stages).toList());
    }

    List<SectorRun> allRuns() {
        List<SectorRun> runs = new ArrayList<>(List.of(warmUp, alone));
        runs.addAll(sustained);
        return runs;
    }

    private List<PartitionReport> partitions() {
        return sustained.stream()
                .flatMap(run -> run.proof().partitions().stream())
                .toList();
    }
}
