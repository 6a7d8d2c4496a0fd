package io.sealgrid.node.cli;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.sealgrid.node.internal.host.Serving;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;

/** The process around the command. */
public final class Main {
    /** Long enough for a node to drain, and then to close its devices. */
    private static final long STOP_SECONDS = Serving.DRAIN_TIME.plusMinutes(1).toSeconds();

    private Main() {}

    public static void main(String[] args) {
        // The proof library and gRPC log through the JDK, whose default takes two lines and names a class.
        System.setProperty("java.util.logging.SimpleFormatter.format", "%1$tF %1$tT.%1$tL %4$s %5$s%6$s%n");
        run(Context.system(), args);
    }

    static void run(Context context, String... args) {
        run(() -> Sealgrid.execute(context, args));
    }

    /** Turns SIGTERM and SIGINT into an interrupt, so that the command closes what it has open and picks the status. */
    static void run(IntSupplier work) {
        Thread command = Thread.currentThread();
        CompletableFuture<Integer> status = new CompletableFuture<>();
        Thread onSignal = new Thread(() -> {
            command.interrupt();
            Runtime.getRuntime()
                    .halt(status.completeOnTimeout(ExitCode.FAILED, STOP_SECONDS, SECONDS)
                            .join());
        });
        Runtime.getRuntime().addShutdownHook(onSignal);
        status.complete(work.getAsInt());
        try {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        } catch (IllegalStateException signalled) {
            return;
        }
        System.exit(status.join());
    }
}
