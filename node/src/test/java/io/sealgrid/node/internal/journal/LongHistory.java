package io.sealgrid.node.internal.journal;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;

/** Fills a journal in SQL, which is many times quicker than a job at a time. Its jobs have no attempts. */
public final class LongHistory {
    private LongHistory() {}

    /** Of 20 miners, evenly over the last 89 days. */
    public static void write(Path file, int jobs) throws SQLException, IOException {
        long span = Duration.ofDays(89).toMillis();
        long start = System.currentTimeMillis() - span - 60_000;
        try (Database journal = Database.forWriting(file)) {
            journal.update("UPDATE journal SET created = ?", start);
            journal.update("""
                    WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ?1)
                    INSERT INTO job SELECT ?2 + i * ?3, printf('%08x-0000-4000-8000-%012x', i * 4000, i),
                      iif(i % 997 = 0, 'FAILED', 'PROVED'), iif(i % 7 = 0, 'snap', 'porep'), 1000 + i % 20, i,
                      printf('porep-%d-%d', 1000 + i % 20, i), iif(i % 7 = 0, 'snap-32GiB', 'porep-32GiB'), 'gateway@miner1',
                      '', 10, 10, ?2 + i * ?3 + 20, ?2 + i * ?3 + 9500, 8900 FROM n
                    """, jobs, start, span / jobs);
            journal.update("INSERT INTO timeline SELECT submitted, id, x'' FROM job");
            journal.update("""
                    INSERT INTO usage SELECT ended / 86400000, miner, kind, sum(state = 'PROVED'), sum(state = 'FAILED'),
                      sum(gpu_millis) FROM job GROUP BY 1, 2, 3
                    """);
            journal.update("""
                    INSERT INTO flow SELECT ended / 10000 * 10000, 1, 1, 1 FROM job WHERE true
                    ON CONFLICT DO UPDATE SET arrived = arrived + 1, ended = ended + 1, sectors = sectors + 1
                    """);
            journal.commit();
        }
    }
}
