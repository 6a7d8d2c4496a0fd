package io.sealgrid.node.internal.admin;

import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.client.cluster.Survey;
import io.sealgrid.node.internal.options.ClusterOptions;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.output.Json;
import io.sealgrid.node.status.StatusJson;
import io.sealgrid.node.status.StatusTable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.ignite.IgniteException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description = "Show what each node and device of a farm is doing.",
        footer = {"", "Example: sealgrid status --cluster 10.0.0.1 --tls admin --watch"})
public final class StatusCommand implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration REFRESH = Duration.ofSeconds(2);
    private static final String CLEAR_SCREEN = "\033[H\033[J";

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
                print(survey(farm).orElse(List.of()));
                Thread.sleep(REFRESH);
            }
        } catch (InterruptedException _) {
            // That is how a watch ends.
        }
    }

    /** Nothing while the membership has lost the farm. It logs why, and joins again by itself. */
    private static Optional<List<Survey.Entry>> survey(Membership farm) throws InterruptedException {
        try {
            return Optional.of(Survey.of(farm.ignite(), PATIENCE));
        } catch (IgniteException | IllegalStateException stopped) {
            return Optional.empty();
        }
    }

    private void print(List<Survey.Entry> farm) throws IOException {
        if (json) {
            context.print(watch ? Json.line(StatusJson.of(farm)) : Json.pretty(StatusJson.of(farm)));
        } else if (!watch) {
            context.print(StatusTable.of(farm));
        } else {
            context.print(context.outIsTerminal() ? CLEAR_SCREEN + StatusTable.of(farm) : StatusTable.of(farm) + "\n");
        }
    }
}
