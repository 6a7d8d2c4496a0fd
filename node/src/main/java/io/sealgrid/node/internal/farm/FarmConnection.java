package io.sealgrid.node.internal.farm;

import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.client.FarmException;
import io.sealgrid.client.ProofClient;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A client that is opened and closed on a thread of its own, so that its command can take work before the farm is there. */
public final class FarmConnection implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FarmConnection.class);
    private static final Duration RETRY = Duration.ofSeconds(1);

    /** Opens the client, keeps it until the thread is interrupted, and closes it. */
    private interface Life {
        void run(FarmConnection connection) throws InterruptedException, ExecutionException;
    }

    private final CompletableFuture<ProofClient> client = new CompletableFuture<>();
    private final CompletableFuture<Void> end = new CompletableFuture<>();
    private final Thread thread;
    private volatile boolean closing;

    private FarmConnection(Life life) {
        thread = Thread.ofPlatform().name("sealgrid-farm").unstarted(() -> {
            try {
                life.run(this);
            } catch (InterruptedException | ExecutionException | RuntimeException | Error failure) {
                client.completeExceptionally(failure);
                end.completeExceptionally(failure);
            }
        });
    }

    static FarmConnection joining(ProofClient.Builder builder) {
        return started(connection -> {
            try (ProofClient joined = connection.join(builder)) {
                connection.client.complete(joined);
                if (!connection.closing) {
                    new CountDownLatch(1).await();
                }
            }
        });
    }

    static FarmConnection embedding(Supplier<EmbeddedGrid> start) {
        return started(connection -> {
            try (EmbeddedGrid grid = start.get()) {
                connection.client.complete(grid.client());
                if (!connection.closing) {
                    throw grid.node().broken().get();
                }
            }
        });
    }

    public CompletableFuture<ProofClient> client() {
        return client;
    }

    /** Fails if the client cannot be opened for good, or a device has a fault that only a new process clears. */
    public CompletableFuture<Void> end() {
        return end;
    }

    @Override
    public void close() {
        closing = true;
        thread.interrupt();
        Uninterruptibles.joinUninterruptibly(thread);
    }

    private static FarmConnection started(Life life) {
        FarmConnection connection = new FarmConnection(life);
        connection.thread.start();
        return connection;
    }

    /** Ignite may swallow an interrupt, so the flag is looked at too. */
    private ProofClient join(ProofClient.Builder builder) throws InterruptedException {
        String told = "";
        while (!closing) {
            try {
                return builder.connect();
            } catch (FarmException away) {
                if (!closing && !told.equals(String.valueOf(away.getMessage()))) {
                    told = String.valueOf(away.getMessage());
                    LOG.warn("{}; trying again, while work waits", told);
                }
            }
            Thread.sleep(RETRY);
        }
        throw new InterruptedException();
    }
}
