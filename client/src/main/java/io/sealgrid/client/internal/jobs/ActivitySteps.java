package io.sealgrid.client.internal.jobs;

import io.sealgrid.client.internal.jobs.History.Flow;
import io.sealgrid.client.internal.wire.JobMessages.Activity;
import io.sealgrid.client.internal.wire.JobMessages.Period;
import java.util.Arrays;
import java.util.List;

/** Works out the backlog of the past from when jobs came and went, so that nobody has to have been watching. */
final class ActivitySteps {
    private ActivitySteps() {}

    /** -1 for a time before the period, and the number of its steps for one after it. */
    static int of(Period period, long millis) {
        return Math.clamp(
                Math.floorDiv(millis - period.getStartMillis(), period.getStepMillis()), -1, period.getSteps());
    }

    /** Goes back from now: the backlog before a step is that after it, less what arrived in it, plus what ended. */
    static Activity activity(Period period, List<Flow> finished, long[] unfinishedSince) {
        long[] growth = new long[period.getSteps() + 1];
        long[] sectors = new long[period.getSteps() + 1];
        for (Flow flow : finished) {
            if (flow.step() >= 0) {
                growth[flow.step()] += flow.arrived() - flow.ended();
                sectors[flow.step()] += flow.sectors();
            }
        }
        Arrays.stream(unfinishedSince)
                .mapToInt(millis -> of(period, millis))
                .filter(step -> step >= 0)
                .forEach(step -> growth[step]++);
        long[] backlog = new long[period.getSteps() + 1];
        backlog[period.getSteps()] = unfinishedSince.length;
        for (int step = period.getSteps(); step > 0; step--) {
            backlog[step - 1] = backlog[step] - growth[step];
        }
        Activity.Builder activity = Activity.newBuilder();
        for (int step = 0; step < period.getSteps(); step++) {
            activity.addBacklog(backlog[step]).addSectors(sectors[step]);
        }
        return activity.build();
    }
}
