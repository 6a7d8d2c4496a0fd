package io.sealgrid.client.internal.jobs;

import io.sealgrid.client.internal.wire.JobMessages.Job;
import io.sealgrid.client.internal.wire.JobMessages.JobOrBuilder;
import java.util.List;

/** The groups that jobs fall into. */
public final class JobStates {
    public static final List<Job.State> UNFINISHED = List.of(Job.State.WAITING, Job.State.PROVING);

    private JobStates() {}

    public static boolean isUnfinished(JobOrBuilder job) {
        return UNFINISHED.contains(job.getState());
    }

    /** The other kinds are PoSt, which has a deadline. */
    public static boolean isSector(String kind) {
        return kind.equals("porep") || kind.equals("snap");
    }
}
