package io.sealgrid.node.internal.process;

import static java.util.Objects.requireNonNull;

import io.sealgrid.client.FarmException;
import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.node.bench.RepeatedProofException;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.host.NotEnoughMemoryException;
import io.sealgrid.proofs.internal.concurrent.Completions;
import io.sealgrid.proofs.internal.files.FileFailures;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns a failure into one line and an exit status. Only a fault of sealgrid itself gets a stack trace. */
public final class Failures {
    private Failures() {}

    public static int reportUsage(ParameterException failure, PrintWriter err) {
        print(err, failure.getMessage());
        UnmatchedArgumentException.printSuggestions(failure, err);
        err.printf(
                "See '%s --help'.%n", failure.getCommandLine().getCommandSpec().qualifiedName());
        return ExitCode.BAD_INPUT;
    }

    public static int report(Throwable failure, PrintWriter err) {
        return report("", failure, err);
    }

    /** Reports a failure of one of several things, whose name comes before the message. */
    public static int report(String prefix, Throwable thrown, PrintWriter err) {
        Throwable failure = Completions.unwrap(thrown);
        switch (failure) {
            case InterruptedException _, CancellationException _, ClosedByInterruptException _ -> print(err, "stopped");
            case IOException io -> print(err, prefix + FileFailures.describe(io));
            // Made without a message, it has its cause's class name for one.
            case UncheckedIOException io
            when String.valueOf(io.getCause()).equals(io.getMessage()) ->
                print(err, prefix + FileFailures.describe(requireNonNull(io.getCause())));
            case InvalidInputException _,
                    FarmException _,
                    ClusterException _,
                    DeviceException _,
                    NotEnoughMemoryException _,
                    RepeatedProofException _,
                    UncheckedIOException _ -> print(err, prefix + failure.getMessage());
            default -> {
                print(err, prefix + "internal error");
                failure.printStackTrace(err);
            }
        }
        err.flush();
        return failure instanceof InvalidInputException ? ExitCode.BAD_INPUT : ExitCode.FAILED;
    }

    private static void print(PrintWriter err, @Nullable String message) {
        err.println("sealgrid: " + Quoting.printable(String.valueOf(message)));
    }
}
