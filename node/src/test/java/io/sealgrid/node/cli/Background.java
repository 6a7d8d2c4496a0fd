package io.sealgrid.node.cli;

import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.net.Socket;
import java.util.Map;
import java.util.concurrent.FutureTask;

/** A command that runs in this JVM until it is closed, which it takes for a signal. */
final class Background implements AutoCloseable {
    private final FutureTask<Run> run;
    private final Thread thread;

    Background(Object... args) {
        run = new FutureTask<>(() -> Run.in(Map.of(), args));
        thread = Thread.ofPlatform().daemon().start(run);
    }

    /** Fails at once if the command gives up. */
    void awaitListening(HostAndPort address) throws InterruptedException {
        while (true) {
            try (Socket _ = new Socket(address.getHost(), address.getPort())) {
                return;
            } catch (IOException notYet) {
                if (run.isDone()) {
                    throw new AssertionError("the command has ended: " + run.resultNow(), notYet);
                }
                Thread.sleep(50);
            }
        }
    }

    @Override
    public void close() {
        thread.interrupt();
        Uninterruptibles.joinUninterruptibly(thread);
    }
}
