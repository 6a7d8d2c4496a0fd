package io.sealgrid.client.internal.jobs;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;

import io.sealgrid.client.internal.wire.JobMessages.Answer;
import io.sealgrid.client.internal.wire.JobMessages.Backlog;
import io.sealgrid.client.internal.wire.JobMessages.Cancel;
import io.sealgrid.client.internal.wire.JobMessages.Filter;
import io.sealgrid.client.internal.wire.JobMessages.FrontEnd;
import io.sealgrid.client.internal.wire.JobMessages.Job;
import io.sealgrid.client.internal.wire.JobMessages.Period;
import io.sealgrid.client.internal.wire.JobMessages.Question;
import io.sealgrid.proofs.Quoting;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The jobs of one submitter, unfinished and finished. No answer holds a lock that a job waits long for. Thread-safe. */
public final class JobBoard {
    private static final Logger LOG = LoggerFactory.getLogger(JobBoard.class);
    private static final Duration FAILURES_TOLD = Duration.ofHours(1);

    private record Live(JobTrace trace, Job.Builder job) {}

    private final Map<String, JobTrace> unfinished = new ConcurrentHashMap<>();

    /** Also covers for a journal that is behind. */
    private final RecentJobs recent = new RecentJobs();

    private volatile @Nullable History journal;
    private volatile String name = Submitter.named("java");
    private volatile String cancelWarning = "";

    /** Such as {@code gateway}. It holds for later jobs. */
    public void setRole(String role) {
        name = Submitter.named(role);
    }

    public void setJournal(History lasting) {
        journal = lasting;
    }

    /** What an operator is told before cancelling one of these jobs. */
    public void setCancelWarning(String warning) {
        cancelWarning = warning;
    }

    public void add(JobTrace trace) {
        trace.enlist(name);
        unfinished.put(trace.id(), trace);
        toJournal(trace.describe().build());
    }

    /** Once it has been read, so that the journal knows what it was if the process is killed. */
    public void update(JobTrace trace) {
        unfinished.computeIfPresent(trace.id(), (_, _) -> {
            toJournal(trace.describe().build());
            return trace;
        });
    }

    public void end(JobTrace trace, @Nullable Throwable failure) {
        Job ended = trace.ended(failure);
        recent.record(ended);
        unfinished.remove(trace.id());
        toJournal(ended);
    }

    public Answer answer(Question question) {
        History lasting = journal;
        History history = lasting == null ? recent : lasting;
        Answer.Builder answer = Answer.newBuilder();
        FrontEnd.Builder self = FrontEnd.newBuilder()
                .setName(name)
                .setPid(ProcessHandle.current().pid())
                .setJournal(lasting != null)
                .setHistorySinceMillis(history.sinceMillis())
                .setFault(history.fault());
        switch (question.getKindCase()) {
            case OVERVIEW -> self.addAllBacklog(backlog()).addAllFailures(failures());
            case LIST -> answer.addAllJobs(list(question.getList(), self));
            case SHOW -> answer.addAllJobs(show(question.getShow(), self));
            case CANCEL -> answer.addAllJobs(cancel(question.getCancel()));
            case USAGE_SINCE_DAY -> answer.addAllUsage(read(() -> history.usage(question.getUsageSinceDay()), self));
            case ACTIVITY -> {
                Period period = question.getActivity();
                long[] since =
                        live().mapToLong(one -> one.job().getSubmittedMillis()).toArray();
                answer.addActivity(ActivitySteps.activity(period, read(() -> history.flows(period), self), since));
            }
            case KIND_NOT_SET -> {}
        }
        return answer.addFrontEnds(self).build();
    }

    private void toJournal(Job job) {
        History lasting = journal;
        if (lasting != null) {
            lasting.record(job);
        }
    }

    private Stream<Live> live() {
        return unfinished.values().stream().map(trace -> new Live(trace, trace.describe()));
    }

    private Job explained(Live one) {
        return one.trace().explained(one.job().setCancelWarning(cancelWarning));
    }

    private List<Backlog> backlog() {
        return live()
                .collect(
                        groupingBy(one -> List.of(one.job().getKind(), one.job().getCircuit())))
                .values()
                .stream()
                .map(group -> {
                    Live oldest = Collections.min(
                            group, comparingLong(one -> one.job().getSubmittedMillis()));
                    int waiting = (int) group.stream()
                            .filter(one -> one.job().getState() == Job.State.WAITING)
                            .count();
                    return Backlog.newBuilder()
                            .setKind(oldest.job().getKind())
                            .setCircuit(oldest.job().getCircuit())
                            .setWaiting(waiting)
                            .setProving(group.size() - waiting)
                            .setOldest(explained(oldest))
                            .build();
                })
                .toList();
    }

    /** The last of each kind. */
    private List<Job> failures() {
        long since = System.currentTimeMillis() - FAILURES_TOLD.toMillis();
        return recent
                .all()
                .filter(job -> job.getState() == Job.State.FAILED && job.getEndedMillis() >= since)
                .collect(groupingBy(Job::getKind))
                .values()
                .stream()
                .map(ofKind -> ofKind.getLast().toBuilder().clearAttempts().build())
                .toList();
    }

    /** The unfinished are looked at first, so a job that ends meanwhile is seen twice and not missed. */
    private List<Job> list(Filter filter, FrontEnd.Builder self) {
        List<Job> live = live().filter(one -> JobFilters.matches(filter, one.job()))
                .sorted((one, other) -> JobFilters.NEWEST_FIRST.compare(one.job(), other.job()))
                .limit(filter.getLimit())
                .map(this::explained)
                .toList();
        if (filter.getStatesCount() > 0 && JobStates.UNFINISHED.containsAll(filter.getStatesList())) {
            return live;
        }
        History lasting = journal;
        List<Job> kept = lasting == null ? List.of() : read(() -> lasting.list(filter), self);
        return JobFilters.page(Stream.of(live, kept, recent.list(filter)).flatMap(List::stream), filter.getLimit());
    }

    private List<Job> show(String id, FrontEnd.Builder self) {
        List<Job> live = unfinished.values().stream()
                .filter(trace -> trace.id().startsWith(id))
                .limit(2)
                .map(trace -> new Live(
                        trace, trace.describe().addAllAttempts(trace.timeline().attempts())))
                .map(this::explained)
                .toList();
        History lasting = journal;
        List<Job> kept = lasting == null ? List.of() : read(() -> lasting.startingWith(id), self);
        return JobFilters.page(Stream.of(live, kept, recent.startingWith(id)).flatMap(List::stream), 2);
    }

    /** The job, if this has cancelled it. */
    private List<Job> cancel(Cancel order) {
        JobTrace trace = unfinished.get(order.getId());
        String by = Quoting.printable(order.getBy());
        if (trace == null || !trace.cancel(by)) {
            return List.of();
        }
        LOG.warn("job {} has been cancelled by {}", trace.id(), by);
        return List.of(trace.describe().setState(Job.State.CANCELLED).build());
    }

    private static <T> List<T> read(Supplier<List<T>> query, FrontEnd.Builder self) {
        try {
            return query.get();
        } catch (UncheckedIOException failure) {
            self.setFault(String.valueOf(failure.getMessage()));
            return List.of();
        }
    }
}
