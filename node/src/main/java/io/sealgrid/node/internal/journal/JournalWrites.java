package io.sealgrid.node.internal.journal;

import io.sealgrid.client.internal.jobs.JobStates;
import io.sealgrid.client.internal.jobs.RecentJobs;
import io.sealgrid.client.internal.wire.JobMessages.Job;
import io.sealgrid.client.internal.wire.JobMessages.Usage;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;

/** The statements that change a journal. The caller commits. */
final class JournalWrites {
    static final long NO_MINER = -1;
    private static final long FLOW_MILLIS = 10_000;

    private JournalWrites() {}

    static void record(Database journal, Job job) throws SQLException {
        if (JobStates.isUnfinished(job)) {
            journal.update("INSERT OR REPLACE INTO unfinished VALUES (?, ?)", job.getId(), job.toByteArray());
            return;
        }
        journal.update("DELETE FROM unfinished WHERE id = ?", job.getId());
        // A commit that reported a failure may have lasted, and its jobs come again.
        if (insert(journal, job)) {
            journal.update(
                    "INSERT INTO timeline VALUES (?, ?, ?)",
                    job.getSubmittedMillis(),
                    job.getId(),
                    Job.newBuilder()
                            .addAllAttempts(job.getAttemptsList())
                            .build()
                            .toByteArray());
            addUsage(journal, RecentJobs.usageOf(job));
            addFlow(journal, job.getSubmittedMillis(), 1, 0, 0);
            addFlow(journal, job.getEndedMillis(), 0, 1, RecentJobs.isProvedSector(job) ? 1 : 0);
        }
    }

    /** Ends the jobs that an earlier process left unfinished. */
    static void endOrphans(Database journal, long now) throws SQLException, IOException {
        for (Job orphan : journal.query("SELECT job FROM unfinished", row -> Job.parseFrom(row.getBytes(1)))) {
            record(
                    journal,
                    orphan.toBuilder()
                            .setState(Job.State.FAILED)
                            .setReason("its submitter's process died before the job ended")
                            .setEndedMillis(now)
                            .build());
        }
    }

    /** Once entries have been missed, any of these may have ended well, and the next start must not call it failed. */
    static void forgetUnfinished(Database journal) throws SQLException {
        journal.update("DELETE FROM unfinished");
    }

    static void forgetBefore(Database journal, long millis) throws SQLException {
        journal.update("DELETE FROM job WHERE submitted < ?", millis);
        journal.update("DELETE FROM timeline WHERE submitted < ?", millis);
        journal.update(
                "DELETE FROM usage WHERE day < ?", Duration.ofMillis(millis).toDays());
        journal.update("DELETE FROM flow WHERE start < ?", millis - FLOW_MILLIS);
    }

    private static boolean insert(Database journal, Job job) throws SQLException {
        return journal.update(
                        "INSERT OR IGNORE INTO job VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                        job.getSubmittedMillis(),
                        job.getId(),
                        job.getState().name(),
                        job.getKind(),
                        job.hasMiner() ? job.getMiner() : null,
                        job.hasSector() ? job.getSector() : null,
                        job.getRequest(),
                        job.getCircuit(),
                        job.getSubmitter(),
                        job.getReason(),
                        job.getPartitionsDone(),
                        job.getPartitions(),
                        job.getStartedMillis(),
                        job.getEndedMillis(),
                        job.getGpuMillis())
                > 0;
    }

    private static void addUsage(Database journal, Usage usage) throws SQLException {
        journal.update(
                """
                INSERT INTO usage VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET proved = proved + excluded.proved,
                  failed = failed + excluded.failed, gpu_millis = gpu_millis + excluded.gpu_millis
                """,
                usage.getDay(),
                usage.hasMiner() ? usage.getMiner() : NO_MINER,
                usage.getKind(),
                usage.getProved(),
                usage.getFailed(),
                usage.getGpuMillis());
    }

    private static void addFlow(Database journal, long millis, int arrived, int ended, int sectors)
            throws SQLException {
        journal.update("""
                INSERT INTO flow VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET arrived = arrived + excluded.arrived,
                  ended = ended + excluded.ended, sectors = sectors + excluded.sectors
                """, millis - millis % FLOW_MILLIS, arrived, ended, sectors);
    }
}
