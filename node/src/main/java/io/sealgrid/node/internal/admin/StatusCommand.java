package io.sealgrid.node.internal.admin;

import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.client.cluster.Survey;
import io.sealgrid.client.internal.wire.JobMessages.Answer;
import io.sealgrid.client.internal.wire.JobMessages.FrontEnd;
import io.sealgrid.node.internal.jobs.BacklogView;
import io.sealgrid.node.internal.jobs.FarmJobs;
import io.sealgrid.node.internal.jobs.FrontEndView;
import io.sealgrid.node.internal.jobs.JobText;
import io.sealgrid.node.internal.jobs.Poll;
import io.sealgrid.node.internal.options.ClusterOptions;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.output.Json;
import io.sealgrid.node.status.StatusJson;
import io.sealgrid.node.status.StatusTable;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.ignite.IgniteException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description = "Show what each node and device of a farm is doing, and which jobs wait.",
        footer = {"", "Example: sealgrid status --cluster 10.0.0.1 --tls admin --watch"})
public final class StatusCommand implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration REFRESH = Duration.ofSeconds(2);
    private static final String CLEAR_SCREEN = "\033[H\033[J";

    private record Seen(List<Survey.Entry> nodes, Poll jobs) {}

    private final Context context;

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Option(names = "--json", description = "Print JSON; with --watch, one line each time.")
    boolean json;

    @Option(names = "--watch", description = "Show it again every 2 s, until stopped.")
    boolean watch;

    public StatusCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Membership farm = Membership.client(cluster.settings())) {
            if (watch) {
                watchUntilStopped(farm);
            } else {
                print(survey(farm).orElseThrow(() -> new ClusterException("lost the farm")));
            }
            return ExitCode.OK;
        }
    }

    private void watchUntilStopped(Membership farm) throws IOException {
        try {
            while (true) {
                print(survey(farm).orElse(new Seen(List.of(), new Poll(Answer.getDefaultInstance(), List.of()))));
                Thread.sleep(REFRESH);
            }
        } catch (InterruptedException _) {
            // That is how a watch ends.
        }
    }

    /** Nothing while the membership has lost the farm. It logs why, and joins again by itself. */
    private static Optional<Seen> survey(Membership farm) throws InterruptedException {
        try {
            CompletableFuture<Poll> jobs = CompletableFuture.supplyAsync(
                    () -> new FarmJobs(farm).overview(PATIENCE), Thread::startVirtualThread);
            return Optional.of(new Seen(Survey.of(farm.ignite(), PATIENCE), jobs.get()));
        } catch (IgniteException | IllegalStateException | ExecutionException stopped) {
            return Optional.empty();
        }
    }

    private void print(Seen farm) throws IOException {
        if (json) {
            List<FrontEnd> frontEnds = farm.jobs().answer().getFrontEndsList();
            Map<String, Object> tree = new LinkedHashMap<>(StatusJson.of(farm.nodes()));
            tree.put("backlog", BacklogView.of(frontEnds));
            tree.put("front_ends", FrontEndView.of(frontEnds));
            tree.put("gaps", farm.jobs().gaps());
            context.print(watch ? Json.line(tree) : Json.pretty(tree));
            return;
        }
        String table = StatusTable.of(farm.nodes()) + "\n" + JobText.overview(farm.jobs());
        if (watch) {
            context.print(context.outIsTerminal() ? CLEAR_SCREEN + table : table + "\n");
        } else {
            context.print(table);
        }
    }
}
