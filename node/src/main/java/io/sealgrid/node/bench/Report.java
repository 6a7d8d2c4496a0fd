package io.sealgrid.node.bench;

import static io.sealgrid.node.bench.Measurements.fileToProofSeconds;
import static io.sealgrid.node.bench.Measurements.seconds;
import static io.sealgrid.node.bench.ReportJson.gib;

import com.google.errorprone.annotations.FormatMethod;
import io.sealgrid.node.output.Json;
import io.sealgrid.node.server.DeviceSnapshot;
import io.sealgrid.proofs.Quoting;
import java.util.List;
import java.util.Locale;

/** A benchmark's results, for people, for programs and for Perfetto. */
public final class Report {
    private final Measurements seen;
    private final String job;
    private final String key;

    Report(Measurements seen) {
        this(seen, "", "");
    }

    private Report(Measurements seen, String job, String key) {
        this.seen = seen;
        this.job = job;
        this.key = key;
    }

    /** The same report, which also says what was proved and with which key, since the figures depend on both. */
    public Report about(String job, String key) {
        return new Report(seen, job, key);
    }

    public String lastProofHex() {
        return seen.sustained().getLast().proof().hex();
    }

    /** Chrome trace JSON of every sector, the warm-up included. */
    public String trace() {
        return Trace.of(seen.allRuns()).toJson();
    }

    public String json() {
        return Json.pretty(ReportJson.of(seen, job, key));
    }

    public String text() {
        StringBuilder out = new StringBuilder();
        line(
                out,
                "%s on %d CPUs; every proof was verified and differs from the others",
                seen.circuit(),
                Runtime.getRuntime().availableProcessors());
        for (DeviceSnapshot device : seen.devices()) {
            line(out, "device %s: %s", device.info().id(), device.info().name());
        }
        if (!job.isEmpty()) {
            line(out, "job: %s%nkey: %s", Quoting.printable(job), key);
        }
        line(out, "%nstart to ready  %9.3f s", seconds(seen.startToReady().toNanos()));
        line(out, "warm-up sector  %9.3f s", fileToProofSeconds(seen.warmUp()));
        line(out, "alone           %9.3f s from file to verified proof", fileToProofSeconds(seen.alone()));
        line(
                out,
                "sustained       %9.3f s a sector, over %d",
                seen.sustainedSeconds(),
                seen.sustained().size());
        line(out, "host CPU        %9.3f core-seconds a sector", seen.cpuSecondsPerSector());
        line(out, "uploaded        %9.3f GiB a sector", gib(seen.uploadedBytesPerSector()));
        line(out, "peak RSS        %9.3f GiB", gib((double) seen.peakRssBytes()));
        line(out, "peak VRAM       %9.3f GiB, of %.3f planned", gib((double) seen.peakVramBytes()), gib((double)
                seen.plannedVramBytes()));
        line(out, "parse           %9.3f s a sector", seen.parseSeconds());
        line(out, "verify          %9.3f ms a partition", 1e3 * seen.verifySeconds());
        line(out, "%n%-7s %-24s %6s %15s %10s", "lane", "stage", "spans", "ms a partition", "ms a span");
        for (StageTime stage : seen.stages()) {
            line(
                    out,
                    "%-7s %-24s %6.1f %15.2f %10.2f",
                    stage.lane(),
                    stage.stage(),
                    stage.spans(),
                    stage.partitionMillis(),
                    stage.spanMillis());
        }
        line(out, "%n%6s %9s %9s", "sector", "seconds", "RSS GiB");
        List<Measurements.Finish> finishes = seen.finishes();
        for (int i = 0; i < finishes.size(); i++) {
            Measurements.Finish finish = finishes.get(i);
            line(out, "%6d %9.3f %9.3f", i + 1, finish.seconds(), gib((double) finish.rssBytes()));
        }
        return out.toString().stripTrailing();
    }

    @FormatMethod
    private static void line(StringBuilder out, String format, Object... values) {
        out.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
