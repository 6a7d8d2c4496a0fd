package io.sealgrid.node.internal.frontends;

import io.sealgrid.node.internal.intake.Intake;
import io.sealgrid.node.internal.options.Count;
import io.sealgrid.node.internal.options.HttpAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What every command that serves another program offers to the farm's operators. */
public final class FrontEndOptions {
    @Option(
            names = "--state",
            paramLabel = "DIR",
            description = "A folder of this process's own, for what outlives it, such as the history of its jobs.")
    @Nullable
    public Path state;

    @Option(names = "--history-days", paramLabel = "N", description = "How long --state keeps a job. Default: 90.")
    Count historyDays = new Count(90);

    @Option(
            names = "--http",
            paramLabel = "HOST:PORT",
            description = "Serve /metrics, /healthz and /readyz there, in plain HTTP. Default: none.")
    @Nullable
    HttpAddress http;

    /** Call it before the intake has a job, and close the result after the intake. The role is such as "gateway". */
    public FrontEnd open(String role, Intake intake) {
        return new FrontEnd(
                role,
                intake,
                Optional.ofNullable(state),
                Duration.ofDays(historyDays.value()),
                Optional.ofNullable(http));
    }
}
