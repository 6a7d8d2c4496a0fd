package io.sealgrid.node.internal.jobs;

import com.google.common.base.Ascii;
import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.client.internal.jobs.JobFilters;
import io.sealgrid.client.internal.jobs.JobStates;
import io.sealgrid.client.internal.wire.JobMessages.Cancel;
import io.sealgrid.client.internal.wire.JobMessages.Filter;
import io.sealgrid.client.internal.wire.JobMessages.FrontEnd;
import io.sealgrid.client.internal.wire.JobMessages.Job;
import io.sealgrid.client.internal.wire.JobMessages.Overview;
import io.sealgrid.client.internal.wire.JobMessages.Period;
import io.sealgrid.client.internal.wire.JobMessages.Question;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import org.apache.ignite.IgniteException;

/** Asks the farm's submitters about their jobs. Each method throws {@link ClusterException} if the farm is lost. */
public final class FarmJobs {
    private static final Duration PATIENCE = Duration.ofSeconds(4);

    /**
     * Some jobs, the newest first.
     *
     * @param more whether older ones match too
     * @param frontEnds those whose jobs these are
     */
    public record Page(List<Job> jobs, boolean more, List<FrontEnd> frontEnds, List<String> gaps) {}

    private final Membership membership;

    public FarmJobs(Membership membership) {
        this.membership = membership;
    }

    /** The front ends with their backlogs, and the nodes' cards. */
    public Poll overview(Duration patience) {
        return ask(Question.newBuilder().setOverview(Overview.getDefaultInstance()), patience);
    }

    public Page list(Filter filter) {
        int limit = filter.getLimit();
        Poll poll = ask(Question.newBuilder().setList(filter.toBuilder().setLimit(limit + 1)), PATIENCE);
        List<Job> all = poll.answer().getJobsList();
        return new Page(
                JobFilters.page(all.stream(), limit),
                all.size() > limit,
                poll.answer().getFrontEndsList(),
                poll.gaps());
    }

    /**
     * One job with its attempts.
     *
     * @throws InvalidInputException unless that is the start of exactly one id
     */
    public Job find(String id) {
        String start = Ascii.toLowerCase(id.strip());
        if (start.isEmpty()) {
            throw new InvalidInputException("the job's id is empty");
        }
        Poll poll = ask(Question.newBuilder().setShow(start), PATIENCE);
        List<Job> found = poll.answer().getJobsList();
        if (found.size() > 1) {
            throw new InvalidInputException(
                    "several jobs' ids start with %s; give more of it".formatted(Quoting.quote(id)));
        }
        if (found.isEmpty() && !poll.gaps().isEmpty()) {
            throw new ClusterException(
                    "no job %s was found, but %s".formatted(Quoting.quote(id), String.join("; ", poll.gaps())));
        }
        if (found.isEmpty()) {
            throw new InvalidInputException("no front end that is up knows a job " + Quoting.quote(id));
        }
        return found.getFirst();
    }

    /** Its caller is told that it was cancelled. It is a {@link ClusterException} if the job has ended. */
    public void cancel(Job job, String by) {
        Cancel order = Cancel.newBuilder().setId(job.getId()).setBy(by).build();
        if (ask(Question.newBuilder().setCancel(order), PATIENCE).answer().getJobsCount() == 0) {
            Job now = find(job.getId());
            if (JobStates.isUnfinished(now)) {
                throw new ClusterException(
                        "%s has not answered, and job %s goes on".formatted(job.getSubmitter(), job.getId()));
            } else if (now.getState() != Job.State.CANCELLED) {
                throw new ClusterException("job %s has ended: %s".formatted(job.getId(), JobView.word(now.getState())));
            }
        }
    }

    public Poll usage(LocalDate since) {
        return ask(Question.newBuilder().setUsageSinceDay(since.toEpochDay()), PATIENCE);
    }

    public Poll activity(Period period) {
        return ask(Question.newBuilder().setActivity(period), PATIENCE);
    }

    private Poll ask(Question.Builder question, Duration patience) {
        try {
            return Poll.of(membership.ignite(), question.build(), patience);
        } catch (IgniteException | IllegalStateException stopped) {
            throw new ClusterException("lost the farm");
        }
    }
}
