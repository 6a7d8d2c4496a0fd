package io.sealgrid.node.internal.admin;

import io.sealgrid.client.cluster.Membership;
import io.sealgrid.client.internal.jobs.JobStates;
import io.sealgrid.client.internal.jobs.Submitter;
import io.sealgrid.client.internal.wire.JobMessages.Filter;
import io.sealgrid.client.internal.wire.JobMessages.Job;
import io.sealgrid.node.internal.jobs.Ages;
import io.sealgrid.node.internal.jobs.Csv;
import io.sealgrid.node.internal.jobs.FarmJobs;
import io.sealgrid.node.internal.jobs.JobDetail;
import io.sealgrid.node.internal.jobs.JobList;
import io.sealgrid.node.internal.jobs.JobText;
import io.sealgrid.node.internal.jobs.JobView;
import io.sealgrid.node.internal.options.ClusterOptions;
import io.sealgrid.node.internal.options.Count;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.output.Json;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.sector.MinerId;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "jobs",
        description = "List the farm's unfinished jobs, whoever submitted them, the newest first.",
        footer = {"", "Example: sealgrid jobs --all --miner f01234 --since 2h --cluster 10.0.0.1 --tls admin"})
public final class JobsCommand implements Callable<Integer> {
    private static final String ID = "A job's id, or the start of one.";
    private static final int HISTORY_LIMIT = 1000;
    private static final int ALL = Integer.MAX_VALUE - 1;

    private final Context context;

    @Spec
    CommandSpec spec;

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Option(names = "--all", description = "Also the finished ones that the connected front ends remember.")
    boolean all;

    @Option(names = "--miner", paramLabel = "ID", description = "Only this miner's.")
    @Nullable
    MinerId miner;

    @Option(names = "--since", paramLabel = "TIME", description = "Only those submitted in the last 30m, 2h or 7d.")
    @Nullable
    String since;

    @Option(names = "--limit", paramLabel = "N", description = "Only the newest N. Default: 1000 with --all.")
    @Nullable
    Count limit;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Option(names = "--csv", description = "Print CSV.")
    boolean csv;

    public JobsCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        if (json && csv) {
            throw new InvalidInputException("--json does not go with --csv");
        }
        Filter filter = filter();
        FarmJobs.Page page;
        try (Membership farm = Membership.client(cluster.settings())) {
            page = new FarmJobs(farm).list(filter);
        }
        if (json) {
            context.print(Json.pretty(JobList.of(page)));
        } else if (csv) {
            context.print(Csv.of(JobView.class, JobList.of(page).jobs()));
        } else {
            context.print(page.jobs().isEmpty() ? all ? "no jobs" : "no unfinished jobs" : JobText.list(page.jobs()));
        }
        if (all) {
            context.err().println(JobText.sources(page.frontEnds()));
        }
        if (page.more()) {
            context.err().printf("these are the newest %d; --limit shows more%n", filter.getLimit());
        }
        page.gaps().forEach(gap -> context.err().println("warning: " + Quoting.printable(gap)));
        return ExitCode.OK;
    }

    @Command(
            description = "Show one job, and where each of its partitions was tried.",
            footer = {"", "Example: sealgrid jobs show 3f2a9c1e"})
    int show(
            @Parameters(paramLabel = "ID", description = ID) String id,
            @Option(names = "--json", description = "Print JSON.") boolean asJson,
            @Mixin ClusterOptions own)
            throws IOException {
        try (Membership farm = join(own)) {
            Job job = new FarmJobs(farm).find(id);
            context.print(asJson ? Json.pretty(JobDetail.of(job)) : JobText.show(job));
        }
        return ExitCode.OK;
    }

    @Command(
            description = "Cancel a job. Its caller is told so, and may submit it again.",
            footer = {"", "Example: sealgrid jobs cancel 3f2a9c1e"})
    int cancel(@Parameters(paramLabel = "ID", description = ID) String id, @Mixin ClusterOptions own)
            throws IOException {
        try (Membership farm = join(own)) {
            FarmJobs jobs = new FarmJobs(farm);
            Job job = jobs.find(id);
            if (!job.getCancelWarning().isEmpty()) {
                context.err().println("warning: " + Quoting.printable(job.getCancelWarning()));
            }
            jobs.cancel(job, Submitter.named(System.getProperty("user.name")));
            context.print(Quoting.printable("job %s is cancelled".formatted(job.getId())));
        }
        return ExitCode.OK;
    }

    /** An option before the subcommand would be passed over, and the wrong farm asked. */
    private Membership join(ClusterOptions own) {
        spec.commandLine().getParseResult().matchedOptions().stream()
                .filter(option -> !option.inherited())
                .findFirst()
                .ifPresent(option -> {
                    throw new InvalidInputException(option.longestName() + " cannot come before 'show' or 'cancel'");
                });
        return Membership.client(own.settings());
    }

    private Filter filter() {
        Filter.Builder filter = Filter.newBuilder().setLimit(limit != null ? limit.value() : all ? HISTORY_LIMIT : ALL);
        if (!all) {
            filter.addAllStates(JobStates.UNFINISHED);
        }
        if (miner != null) {
            filter.setMiner(miner.number());
        }
        if (since != null) {
            filter.setSinceMillis(System.currentTimeMillis() - Ages.parse(since).toMillis());
        }
        return filter.build();
    }
}
