package io.sealgrid.node.internal.journal;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import io.sealgrid.client.internal.jobs.History.Flow;
import io.sealgrid.client.internal.wire.JobMessages.Filter;
import io.sealgrid.client.internal.wire.JobMessages.Job;
import io.sealgrid.client.internal.wire.JobMessages.Period;
import io.sealgrid.client.internal.wire.JobMessages.Usage;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The queries of a journal. */
final class JournalReads {
    /** Sorts after every character of an id. */
    private static final String PAST_IDS = "~";

    private JournalReads() {}

    static List<Job> list(Database journal, Filter filter) throws SQLException, IOException {
        Conditions where = new Conditions();
        where.add("submitted >= ?", filter.getSinceMillis());
        if (filter.hasBeforeMillis()) {
            where.add("(submitted, id) < (?, ?)", filter.getBeforeMillis(), filter.getBeforeId());
        }
        if (filter.getStatesCount() > 0) {
            where.add(
                    filter.getStatesList().stream().map(_ -> "?").collect(joining(", ", "state IN (", ")")),
                    filter.getStatesList().stream().map(Enum::name).toArray());
        }
        if (!filter.getKind().isEmpty()) {
            where.add("kind = ?", filter.getKind());
        }
        if (filter.hasMiner()) {
            where.add("miner = ?", filter.getMiner());
        }
        if (filter.hasSector()) {
            where.add("sector = ?", filter.getSector());
        }
        if (!filter.getText().isEmpty()) {
            String text = Ascii.toLowerCase(filter.getText());
            where.add(
                    "(request LIKE ? ESCAPE '!' OR (+id >= ? AND +id < ?) OR +sector = ?)",
                    "%" + text.replaceAll("[%_!]", "!$0") + "%",
                    text,
                    text + PAST_IDS,
                    text.matches("0|[1-9]\\d{0,17}") ? (Object) Long.parseLong(text) : "none");
        }
        return journal.query(
                "SELECT * FROM job WHERE %s ORDER BY submitted DESC, id DESC LIMIT %d"
                        .formatted(String.join(" AND ", where.clauses), filter.getLimit()),
                row -> job(row).build(),
                where.values.toArray());
    }

    static List<Job> startingWith(Database journal, String id) throws SQLException, IOException {
        return journal.query(
                "SELECT * FROM job JOIN timeline USING (submitted, id) WHERE job.id >= ? AND job.id < ? LIMIT 2",
                row -> {
                    byte[] attempts = row.getBytes("attempts");
                    return (attempts == null ? job(row) : job(row).mergeFrom(attempts)).build();
                },
                id,
                id + PAST_IDS);
    }

    static List<Usage> usage(Database journal, long sinceDay) throws SQLException, IOException {
        return journal.query(
                "SELECT * FROM usage WHERE day >= ?",
                row -> {
                    Usage.Builder usage = Usage.newBuilder()
                            .setDay(row.getLong("day"))
                            .setKind(row.getString("kind"))
                            .setProved(row.getLong("proved"))
                            .setFailed(row.getLong("failed"))
                            .setGpuMillis(row.getLong("gpu_millis"));
                    long miner = row.getLong("miner");
                    return (miner == JournalWrites.NO_MINER ? usage : usage.setMiner(miner)).build();
                },
                sinceDay);
    }

    static List<Flow> flows(Database journal, Period period) throws SQLException, IOException {
        return journal.query(
                """
                SELECT min((start - ?1) / ?2, ?3), sum(arrived), sum(ended), sum(sectors)
                FROM flow WHERE start >= ?1 GROUP BY 1
                """,
                row -> new Flow(row.getInt(1), row.getLong(2), row.getLong(3), row.getLong(4)),
                period.getStartMillis(),
                period.getStepMillis(),
                period.getSteps());
    }

    private static Job.Builder job(ResultSet row) throws SQLException {
        Job.Builder job = Job.newBuilder()
                .setSubmittedMillis(row.getLong("submitted"))
                .setId(row.getString("id"))
                .setState(Job.State.valueOf(row.getString("state")))
                .setKind(row.getString("kind"))
                .setRequest(row.getString("request"))
                .setCircuit(row.getString("circuit"))
                .setSubmitter(row.getString("submitter"))
                .setReason(row.getString("reason"))
                .setPartitionsDone(row.getInt("partitions_done"))
                .setPartitions(row.getInt("partitions"))
                .setStartedMillis(row.getLong("started"))
                .setEndedMillis(row.getLong("ended"))
                .setGpuMillis(row.getLong("gpu_millis"));
        if (row.getObject("miner") instanceof Number miner) {
            job.setMiner(miner.longValue());
        }
        if (row.getObject("sector") instanceof Number sector) {
            job.setSector(sector.longValue());
        }
        return job;
    }

    private static final class Conditions {
        final List<String> clauses = new ArrayList<>();
        final List<Object> values = new ArrayList<>();

        void add(String clause, Object... ofClause) {
            clauses.add(clause);
            values.addAll(List.of(ofClause));
        }
    }
}
