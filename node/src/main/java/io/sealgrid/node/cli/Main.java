package io.sealgrid.node.cli;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CompletableFuture;

/** The process around the command. */
public final class Main {
    /** Long enough for a device to finish the partitions that it has begun. */
    private static final int STOP_SECONDS = 60;

    private Main() {}

    public static void main(String[] args) {
        run(Context.system(), args);
    }

    /** Turns SIGTERM and SIGINT into an interrupt, so that the command closes what it has open and picks the status. */
    static void run(Context context, String... args) {
        Thread command = Thread.currentThread();
        CompletableFuture<Integer> status = new CompletableFuture<>();
        Thread onSignal = new Thread(() -> {
            command.interrupt();
            Runtime.getRuntime()
                    .halt(status.completeOnTimeout(ExitCode.FAILED, STOP_SECONDS, SECONDS)
                            .join());
        });
        Runtime.getRuntime().addShutdownHook(onSignal);
        status.complete(Sealgrid.execute(context, args));
        try {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        } catch (IllegalStateException signalled) {
            return;
        }
        System.exit(status.join());
    }
}
