package io.sealgrid.client.internal.jobs;

import io.sealgrid.client.internal.wire.JobMessages.Filter;
import io.sealgrid.client.internal.wire.JobMessages.Job;
import io.sealgrid.client.internal.wire.JobMessages.Period;
import io.sealgrid.client.internal.wire.JobMessages.Usage;
import java.util.List;

/** The finished jobs of one process. Thread-safe. */
public interface History {
    /**
     * What finished jobs did in one step of a period. The step after its last stands for all later times.
     *
     * @param sectors the sealed sectors and updates that were proved
     */
    record Flow(int step, long arrived, long ended, long sectors) {}

    /** Takes a job as it arrives, is read and ends. It is called on the job's way, so it neither waits nor fails. */
    void record(Job job);

    /** Without their attempts. */
    List<Job> list(Filter filter);

    /** Two at most, with their attempts. */
    List<Job> startingWith(String id);

    /** Rows of one day, miner and kind add up. */
    List<Usage> usage(long sinceDay);

    /** Those of one step add up. */
    List<Flow> flows(Period period);

    /** It knows of no job that ended earlier. */
    long sinceMillis();

    /** What keeps it from recording, or nothing. */
    default String fault() {
        return "";
    }
}
