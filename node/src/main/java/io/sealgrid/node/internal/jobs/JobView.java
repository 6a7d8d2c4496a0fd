package io.sealgrid.node.internal.jobs;

import io.sealgrid.client.internal.wire.JobMessages.Job;
import io.sealgrid.proofs.sector.MinerId;
import java.math.BigInteger;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A job as JSON and CSV have it. {@code docs/console.md} lists the keys. */
public record JobView(
        String id,
        String kind,
        @Nullable String circuit,
        @Nullable String miner,
        @Nullable BigInteger sector,
        String request,
        String submitter,
        String state,
        String reason,
        int partitionsDone,
        int partitions,
        @Nullable String submitted,
        @Nullable String started,
        @Nullable String ended,
        double gpuSeconds) {
    private static final DateTimeFormatter TIME =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    public static JobView of(Job job) {
        return new JobView(
                job.getId(),
                job.getKind(),
                job.getCircuit().isEmpty() ? null : job.getCircuit(),
                job.hasMiner() ? new MinerId(job.getMiner()).toString() : null,
                job.hasSector() ? new BigInteger(Long.toUnsignedString(job.getSector())) : null,
                job.getRequest(),
                job.getSubmitter(),
                word(job.getState()),
                job.getReason(),
                job.getPartitionsDone(),
                job.getPartitions(),
                time(job.getSubmittedMillis()),
                time(job.getStartedMillis()),
                time(job.getEndedMillis()),
                job.getGpuMillis() / 1e3);
    }

    public static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    /** RFC 3339 in UTC, or null for 0. */
    public static @Nullable String time(long millis) {
        return millis == 0 ? null : TIME.format(Instant.ofEpochMilli(millis));
    }
}
