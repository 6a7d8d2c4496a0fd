package io.sealgrid.node.internal.jobs;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import io.sealgrid.client.internal.wire.JobMessages.Attempt;
import io.sealgrid.client.internal.wire.JobMessages.Backlog;
import io.sealgrid.client.internal.wire.JobMessages.FrontEnd;
import io.sealgrid.client.internal.wire.JobMessages.Job;
import io.sealgrid.proofs.Quoting;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Jobs for a terminal. Other members chose much of the text, so all of it is made printable. */
public final class JobText {
    private static final DateTimeFormatter LOCAL_TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneId.systemDefault());

    /** Among a million jobs, one in 70 million shares so many characters with another. */
    private static final int SHORT_ID = 13;

    private JobText() {}

    public static String list(List<Job> jobs) {
        return table(
                List.of("ID", "KIND", "MINER", "SECTOR", "SUBMITTER", "STATE", "DONE", "SUBMITTED", "TIME", "REASON"),
                jobs.stream().map(JobText::row));
    }

    public static String show(Job job) {
        JobView view = JobView.of(job);
        String facts = table(
                List.of("job", job.getId()),
                Stream.of(
                        List.of("kind", requireNonNullElse(view.circuit(), job.getKind())),
                        List.of("miner", Objects.toString(view.miner(), "-")),
                        List.of("sector", Objects.toString(view.sector(), "-")),
                        List.of("request", job.getRequest().isEmpty() ? "-" : job.getRequest()),
                        List.of("submitter", job.getSubmitter()),
                        List.of("state", view.state() + (job.getReason().isEmpty() ? "" : ": " + job.getReason())),
                        List.of("partitions", done(job)),
                        List.of("submitted", time(job.getSubmittedMillis())),
                        List.of("started", time(job.getStartedMillis())),
                        List.of("ended", time(job.getEndedMillis())),
                        List.of("GPU time", Ages.format(Duration.ofMillis(job.getGpuMillis())))));
        if (job.getAttemptsCount() == 0) {
            return facts;
        }
        return facts + "\n\n"
                + table(
                        List.of("PARTITION", "NODE", "DEVICE", "AFTER", "TIME", "OUTCOME"),
                        job.getAttemptsList().stream().map(attempt -> row(job, attempt)));
    }

    /** The lines of {@code status}. */
    public static String overview(Poll poll) {
        List<FrontEnd> frontEnds = poll.answer().getFrontEndsList();
        List<String> lines = new ArrayList<>();
        for (FrontEnd frontEnd : frontEnds) {
            List<Backlog> backlog = frontEnd.getBacklogList();
            lines.add("front end %s (pid %d): waiting %d, proving %d"
                    .formatted(
                            frontEnd.getName(),
                            frontEnd.getPid(),
                            backlog.stream().mapToInt(Backlog::getWaiting).sum(),
                            backlog.stream().mapToInt(Backlog::getProving).sum()));
        }
        lines.addAll(poll.gaps());
        String kinds = BacklogView.of(frontEnds).stream()
                .map(kind -> "%s waiting %d, proving %d, oldest %s"
                        .formatted(
                                kind.kind(),
                                kind.waiting(),
                                kind.proving(),
                                Ages.format(Duration.ofMillis(Math.round(1e3 * kind.oldestSeconds())))))
                .collect(joining("; "));
        lines.add(frontEnds.isEmpty() ? "no front end is connected" : "jobs: " + (kinds.isEmpty() ? "none" : kinds));
        return lines.stream().map(Quoting::printable).collect(joining("\n"));
    }

    /** Whose history a list holds. */
    public static String sources(List<FrontEnd> frontEnds) {
        String each = frontEnds.stream()
                .map(one -> "%s since %s%s"
                        .formatted(
                                one.getName(),
                                time(one.getHistorySinceMillis()),
                                one.getJournal() ? "" : " (no journal)"))
                .collect(joining(", "));
        return Quoting.printable(
                frontEnds.isEmpty()
                        ? "no front end is up, so the farm has no history"
                        : "the history is that of the front ends that are up: " + each);
    }

    private static List<String> row(Job job) {
        JobView view = JobView.of(job);
        return List.of(
                job.getId().substring(0, Math.min(SHORT_ID, job.getId().length())),
                job.getKind(),
                Objects.toString(view.miner(), "-"),
                Objects.toString(view.sector(), "-"),
                job.getSubmitter(),
                view.state(),
                done(job),
                time(job.getSubmittedMillis()),
                length(job.getSubmittedMillis(), job.getEndedMillis()),
                job.getReason());
    }

    private static List<String> row(Job job, Attempt attempt) {
        return List.of(
                Integer.toString(attempt.getPartition()),
                attempt.getNode(),
                attempt.getDevice(),
                length(job.getSubmittedMillis(), attempt.getStartedMillis()),
                length(attempt.getStartedMillis(), attempt.getEndedMillis()),
                JobView.word(attempt.getOutcome()) + (attempt.getReason().isEmpty() ? "" : ": " + attempt.getReason()));
    }

    private static String done(Job job) {
        return job.getPartitions() == 0 ? "-" : job.getPartitionsDone() + "/" + job.getPartitions();
    }

    private static String time(long millis) {
        return millis == 0 ? "-" : LOCAL_TIME.format(Instant.ofEpochMilli(millis));
    }

    private static String length(long start, long end) {
        return Ages.format(Duration.ofMillis((end == 0 ? System.currentTimeMillis() : end) - start));
    }

    private static String table(List<String> first, Stream<List<String>> others) {
        List<List<String>> rows = Stream.concat(Stream.of(first), others).toList();
        int[] widths = IntStream.range(0, first.size())
                .map(column ->
                        rows.stream().mapToInt(row -> row.get(column).length()).reduce(0, Math::max))
                .toArray();
        return rows.stream()
                .map(row -> IntStream.range(0, widths.length)
                        .mapToObj(column -> Strings.padEnd(row.get(column), widths[column], ' '))
                        .collect(joining("  ")))
                .map(line -> Quoting.printable(line.stripTrailing()))
                .collect(joining("\n"));
    }
}
