package io.sealgrid.node.internal.process;

import io.sealgrid.client.FarmException;
import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.node.bench.RepeatedProofException;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.host.NotEnoughMemoryException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.FileSystemException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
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
    public static int report(String prefix, Throwable failure, PrintWriter err) {
        Throwable cause = failure.getCause();
        if (cause != null && (failure instanceof ExecutionException || failure instanceof CompletionException)) {
            return report(prefix, cause, err);
        }
        switch (failure) {
            case InterruptedException _, CancellationException _, ClosedByInterruptException _ -> print(err, "stopped");
            // Its message is often no more than the path.
            case FileSystemException file ->
                print(err, prefix + file.getClass().getSimpleName() + ": " + file.getMessage());
            case InvalidInputException _,
                    FarmException _,
                    ClusterException _,
                    DeviceException _,
                    NotEnoughMemoryException _,
                    RepeatedProofException _,
                    IOException _,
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
