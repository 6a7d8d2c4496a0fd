package io.sealgrid.node.internal.console;

import io.sealgrid.client.internal.wire.JobMessages.Activity;
import io.sealgrid.client.internal.wire.JobMessages.FrontEnd;
import io.sealgrid.client.internal.wire.JobMessages.Period;
import io.sealgrid.node.internal.jobs.FarmJobs;
import io.sealgrid.node.internal.jobs.Poll;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The backlog and the throughput over time. It has no points from before the front ends' history.
 *
 * @param sectors the sealed sectors and updates that were proved in the whole range
 * @param meanSeconds the time over which each rate is a mean
 */
public record ActivityView(long startSeconds, long endSeconds, long sectors, long meanSeconds, List<Point> points) {
    /** The time is in seconds since 1970. */
    public record Point(long time, long backlog, double sectorsPerHour) {}

    /** A rate over a single step would jump between nothing and a lot. */
    private record Range(Duration step, int steps, int meanSteps) {}

    private static final Map<String, Range> RANGES = Map.of(
            "15m", new Range(Duration.ofSeconds(10), 90, 12),
            "1h", new Range(Duration.ofSeconds(30), 120, 10),
            "24h", new Range(Duration.ofMinutes(10), 144, 6),
            "7d", new Range(Duration.ofHours(1), 168, 3));

    public static ActivityView of(FarmJobs jobs, String name) {
        Range range = RANGES.get(name);
        if (range == null) {
            throw new InvalidInputException(Quoting.quote(name) + " is not a range: there are 15m, 1h, 24h and 7d");
        }
        long now = System.currentTimeMillis();
        long step = range.step().toMillis();
        int steps = range.steps() + range.meanSteps();
        long start = (now / step + 1 - steps) * step;
        Poll poll = jobs.activity(Period.newBuilder()
                .setStartMillis(start)
                .setStepMillis(step)
                .setSteps(steps)
                .build());
        List<Activity> parts = poll.answer().getActivityList();
        long known = poll.answer().getFrontEndsList().stream()
                .mapToLong(FrontEnd::getHistorySinceMillis)
                .min()
                .orElse(now);
        List<Point> points = new ArrayList<>();
        for (int i = range.meanSteps(); i < steps; i++) {
            int at = i;
            long end = Math.min(now, start + (i + 1) * step);
            int first = i + 1 - range.meanSteps();
            if (end > known) {
                double hours =
                        Math.max(Duration.ofMinutes(1).toMillis(), end - Math.max(known, start + first * step)) / 3.6e6;
                points.add(new Point(
                        Math.ceilDiv(end, 1000),
                        parts.stream().mapToLong(part -> part.getBacklog(at)).sum(),
                        sectors(parts, first, i + 1) / hours));
            }
        }
        return new ActivityView(
                (now - range.steps() * step) / 1000,
                Math.ceilDiv(now, 1000),
                sectors(parts, range.meanSteps(), steps),
                range.step().toSeconds() * range.meanSteps(),
                points);
    }

    private static long sectors(List<Activity> parts, int from, int to) {
        return parts.stream()
                .flatMapToLong(part -> IntStream.range(from, to).mapToLong(part::getSectors))
                .sum();
    }
}
