package io.sealgrid.client.internal.jobs;

import com.google.common.collect.EvictingQueue;
import io.sealgrid.client.internal.wire.JobMessages.Filter;
import io.sealgrid.client.internal.wire.JobMessages.Job;
import io.sealgrid.client.internal.wire.JobMessages.Period;
import io.sealgrid.client.internal.wire.JobMessages.Usage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The last jobs that have ended, in memory. */
public final class RecentJobs implements History {
    public static final int KEPT = 1000;

    private final EvictingQueue<Job> jobs = EvictingQueue.create(KEPT);
    private final long bornMillis = System.currentTimeMillis();

    /** What one finished job adds to the usage. */
    public static Usage usageOf(Job job) {
        Usage.Builder usage = Usage.newBuilder()
                .setDay(Duration.ofMillis(job.getEndedMillis()).toDays())
                .setKind(job.getKind())
                .setProved(job.getState() == Job.State.PROVED ? 1 : 0)
                .setFailed(job.getState() == Job.State.FAILED ? 1 : 0)
                .setGpuMillis(job.getGpuMillis());
        return (job.hasMiner() ? usage.setMiner(job.getMiner()) : usage).build();
    }

    public static boolean isProvedSector(Job job) {
        return job.getState() == Job.State.PROVED && JobStates.isSector(job.getKind());
    }

    @Override
    public synchronized void record(Job job) {
        if (!JobStates.isUnfinished(job)) {
            jobs.add(job);
        }
    }

    @Override
    public List<Job> list(Filter filter) {
        return JobFilters.page(all().filter(job -> JobFilters.matches(filter, job)), filter.getLimit()).stream()
                .map(job -> job.toBuilder().clearAttempts().build())
                .toList();
    }

    @Override
    public List<Job> startingWith(String id) {
        return all().filter(job -> job.getId().startsWith(id)).limit(2).toList();
    }

    @Override
    public List<Usage> usage(long sinceDay) {
        return all().map(RecentJobs::usageOf)
                .filter(usage -> usage.getDay() >= sinceDay)
                .toList();
    }

    @Override
    public List<Flow> flows(Period period) {
        List<Flow> flows = new ArrayList<>();
        all().forEach(job -> {
            flows.add(new Flow(ActivitySteps.of(period, job.getSubmittedMillis()), 1, 0, 0));
            flows.add(new Flow(ActivitySteps.of(period, job.getEndedMillis()), 0, 1, isProvedSector(job) ? 1 : 0));
        });
        return flows;
    }

    @Override
    public synchronized long sinceMillis() {
        return jobs.remainingCapacity() > 0 ? bornMillis : jobs.element().getEndedMillis();
    }

    /** In the order in which they ended. */
    synchronized Stream<Job> all() {
        return List.copyOf(jobs).stream();
    }
}
