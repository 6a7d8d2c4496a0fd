package io.sealgrid.node.internal.jobs;

import java.util.List;

/** A list of jobs as JSON has it. */
public record JobList(List<JobView> jobs, boolean more, List<FrontEndView> frontEnds, List<String> gaps) {
    public static JobList of(FarmJobs.Page page) {
        return new JobList(
                page.jobs().stream().map(JobView::of).toList(),
                page.more(),
                FrontEndView.of(page.frontEnds()),
                page.gaps());
    }
}
