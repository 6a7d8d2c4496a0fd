package io.sealgrid.node.bench;

import static io.sealgrid.node.bench.Measurements.fileToProofSeconds;
import static io.sealgrid.node.bench.Measurements.seconds;

import io.sealgrid.node.server.DeviceSnapshot;
import java.util.List;

/** What {@code bench --json} prints. Figures are rounded to three places. */
record ReportJson(
        String circuit,
        String job,
        String key,
        List<Device> devices,
        int cpus,
        int partitions,
        double startToReadySeconds,
        double warmUpSeconds,
        double aloneSeconds,
        double sustainedSeconds,
        double cpuSeconds,
        double uploadedGib,
        double peakRssGib,
        double plannedVramGib,
        double peakVramGib,
        double parseSeconds,
        double verifyPartitionMs,
        List<Stage> stages,
        List<Sector> sectors) {
    record Device(String id, String name, int depth, double usedGib, double residentSrsGib, double streamedSrsGib) {
        static Device of(DeviceSnapshot device) {
            return new Device(
                    device.info().id(),
                    device.info().name(),
                    device.depth(),
                    gib((double) device.memory().deviceBytes()),
                    gib((double) device.memory().residentSrsBytes()),
                    gib((double) device.memory().streamedSrsBytes()));
        }
    }

    record Stage(String lane, String stage, double spans, double partitionMs, double spanMs) {
        static Stage of(StageTime stage) {
            return new Stage(
                    stage.lane(),
                    stage.stage(),
                    round(stage.spans()),
                    round(stage.partitionMillis()),
                    round(stage.spanMillis()));
        }
    }

    record Sector(double seconds, double rssGib) {
        static Sector of(Measurements.Finish finish) {
            return new Sector(round(finish.seconds()), gib((double) finish.rssBytes()));
        }
    }

    static ReportJson of(Measurements seen, String job, String key) {
        return new ReportJson(
                seen.circuit(),
                job,
                key,
                seen.devices().stream().map(Device::of).toList(),
                Runtime.getRuntime().availableProcessors(),
                seen.alone().proof().partitions().size(),
                round(seconds(seen.startToReady().toNanos())),
                round(fileToProofSeconds(seen.warmUp())),
                round(fileToProofSeconds(seen.alone())),
                round(seen.sustainedSeconds()),
                round(seen.cpuSecondsPerSector()),
                gib(seen.uploadedBytesPerSector()),
                gib((double) seen.peakRssBytes()),
                gib((double) seen.plannedVramBytes()),
                gib((double) seen.peakVramBytes()),
                round(seen.parseSeconds()),
                round(1e3 * seen.verifySeconds()),
                seen.stages().stream().map(Stage::of).toList(),
                seen.finishes().stream().map(Sector::of).toList());
    }

    static double gib(double bytes) {
        return round(bytes / (1L << 30));
    }

    private static double round(double value) {
        return Math.rint(value * 1e3) / 1e3;
    }
}
