package io.sealgrid.client.internal.jobs;

import static java.util.Comparator.comparingLong;

import com.google.common.base.Ascii;
import io.sealgrid.client.internal.wire.JobMessages.Filter;
import io.sealgrid.client.internal.wire.JobMessages.Job;
import io.sealgrid.client.internal.wire.JobMessages.JobOrBuilder;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a {@link Filter} means. A journal says the same in SQL. */
public final class JobFilters {
    static final Comparator<JobOrBuilder> NEWEST_FIRST = comparingLong(JobOrBuilder::getSubmittedMillis)
            .thenComparing(JobOrBuilder::getId)
            .reversed();

    private JobFilters() {}

    public static boolean matches(Filter filter, JobOrBuilder job) {
        return (filter.getStatesCount() == 0 || filter.getStatesList().contains(job.getState()))
                && (filter.getKind().isEmpty() || filter.getKind().equals(job.getKind()))
                && (!filter.hasMiner() || (job.hasMiner() && filter.getMiner() == job.getMiner()))
                && (!filter.hasSector() || (job.hasSector() && filter.getSector() == job.getSector()))
                && job.getSubmittedMillis() >= filter.getSinceMillis()
                && isOnPage(filter, job)
                && hasText(Ascii.toLowerCase(filter.getText()), job);
    }

    /** The newest so many. Of two with one id, the later in the stream counts. */
    public static List<Job> page(Stream<Job> jobs, int limit) {
        Map<String, Job> byId = new HashMap<>();
        jobs.forEachOrdered(job -> byId.put(job.getId(), job));
        return byId.values().stream().sorted(NEWEST_FIRST).limit(limit).toList();
    }

    private static boolean isOnPage(Filter filter, JobOrBuilder job) {
        return !filter.hasBeforeMillis()
                || job.getSubmittedMillis() < filter.getBeforeMillis()
                || (job.getSubmittedMillis() == filter.getBeforeMillis()
                        && job.getId().compareTo(filter.getBeforeId()) < 0);
    }

    private static boolean hasText(String text, JobOrBuilder job) {
        return job.getId().startsWith(text)
                || Ascii.toLowerCase(job.getRequest()).contains(text)
                || (job.hasSector() && Long.toString(job.getSector()).equals(text));
    }
}
