package io.sealgrid.node.internal.web;

import io.sealgrid.node.internal.console.ActivityView;
import io.sealgrid.node.internal.console.DevicesView;
import io.sealgrid.node.internal.console.FarmWatch;
import io.sealgrid.node.internal.console.JobSearch;
import io.sealgrid.node.internal.console.OverviewView;
import io.sealgrid.node.internal.console.UsageView;
import io.sealgrid.node.internal.jobs.Csv;
import io.sealgrid.node.internal.jobs.JobDetail;
import io.sealgrid.node.internal.jobs.JobList;
import io.sealgrid.node.internal.jobs.JobView;
import io.sealgrid.proofs.InvalidInputException;
import java.util.Objects;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.util.Fields;

/** The routes under {@code /api/} that read. */
record Queries(FarmWatch farm, Fields parameters) {
    private static final String JOB = "jobs/";
    private static final int MOST_JOBS = 10_000;
    private static final int MOST_DAYS = 3660;

    Body answer(String route) {
        return switch (route) {
            case "overview" -> Body.json(OverviewView.of(farm.look()));
            case "devices" -> Body.json(DevicesView.of(farm.look()));
            case "activity" -> Body.json(ActivityView.of(farm.jobs(), text("range", "1h")));
            case "jobs" -> Body.json(jobs());
            case "jobs.csv" -> Body.csv(Csv.of(JobView.class, jobs().jobs()));
            case "usage" -> Body.json(usage());
            case "usage.csv" -> Body.csv(Csv.of(UsageView.Row.class, usage().usage()));
            default -> {
                if (!route.startsWith(JOB)) {
                    throw new Refusal(HttpStatus.NOT_FOUND_404, "there is no such route");
                }
                yield job(route.substring(JOB.length()));
            }
        };
    }

    private JobList jobs() {
        JobSearch search = new JobSearch(text("q", ""), text("state", ""), text("kind", ""), text("before", ""));
        return JobList.of(farm.jobs().list(search.filter(number("limit", 50, MOST_JOBS))));
    }

    private Body job(String id) {
        try {
            return Body.json(JobDetail.of(farm.jobs().find(id)));
        } catch (InvalidInputException unknown) {
            throw new Refusal(HttpStatus.NOT_FOUND_404, String.valueOf(unknown.getMessage()));
        }
    }

    private UsageView usage() {
        return UsageView.of(farm.jobs(), number("days", 30, MOST_DAYS));
    }

    private String text(String name, String otherwise) {
        return Objects.requireNonNullElse(parameters.getValue(name), otherwise);
    }

    private int number(String name, int otherwise, int most) {
        String text = text(name, Integer.toString(otherwise));
        if (!text.matches("[1-9]\\d{0,5}") || Integer.parseInt(text) > most) {
            throw new InvalidInputException("%s must be a number from 1 to %d".formatted(name, most));
        }
        return Integer.parseInt(text);
    }
}
