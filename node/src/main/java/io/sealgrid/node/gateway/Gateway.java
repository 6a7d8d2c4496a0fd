package io.sealgrid.node.gateway;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.Server;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.protobuf.services.ProtoReflectionService;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import io.sealgrid.client.ProofClient;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The gRPC server. It takes calls before the farm is there, and they wait for it. */
public final class Gateway implements AutoCloseable {
    /** That of Curio's client, and room for the framing of a request that fills it. */
    private static final int MAX_MESSAGE_BYTES = (256 << 20) + (1 << 10);

    /** What a call that has no place yet can make the gateway hold. */
    private static final int FLOW_WINDOW_BYTES = 1 << 20;

    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration LAST_REPLIES = Duration.ofSeconds(1);

    /**
     * What the gateway may spend.
     *
     * @param heapBytes the heap that it shares out among jobs
     * @param linger how long a job goes on once its last caller has left
     * @param arrival how long a request may take to arrive, once it is its turn
     */
    public record Limits(long heapBytes, Duration linger, Duration arrival) {
        public static Limits defaults() {
            return new Limits(Runtime.getRuntime().maxMemory(), Duration.ofMinutes(1), Duration.ofMinutes(2));
        }
    }

    private final CompletableFuture<ProofClient> farm;
    private final Jobs jobs;
    private final ProvingEngine engine;
    private final HealthStatusManager health = new HealthStatusManager();
    private final ScheduledExecutorService watcher = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("sealgrid-health").factory());
    private final Sockets sockets = new Sockets();
    private final Server server;

    /** Starts to listen. The caller closes the client, after the gateway. */
    @SuppressWarnings("deprecation") // Older tools know only the first version of reflection.
    public Gateway(Endpoint endpoint, CompletableFuture<ProofClient> farm, Limits limits) throws IOException {
        this.farm = farm;
        GatewayMetrics metrics = new GatewayMetrics();
        jobs = new Jobs(new Dispatcher(farm, limits.heapBytes()), limits.linger(), metrics::record);
        metrics.watch(jobs);
        engine = new ProvingEngine(jobs, metrics, farm);
        updateHealth();
        try {
            server = sockets.server(endpoint)
                    .maxInboundMessageSize(MAX_MESSAGE_BYTES)
                    .flowControlWindow(FLOW_WINDOW_BYTES)
                    .keepAliveTime(1, TimeUnit.MINUTES)
                    .keepAliveTimeout(1, TimeUnit.MINUTES)
                    .permitKeepAliveTime(5, TimeUnit.SECONDS)
                    .permitKeepAliveWithoutCalls(true)
                    .addService(engine.definition(limits.arrival()))
                    .addService(health.getHealthService())
                    .addService(ProtoReflectionServiceV1.newInstance())
                    .addService(ProtoReflectionService.newInstance())
                    .build()
                    .start();
        } catch (IOException failure) {
            sockets.close();
            String cause = Throwables.getRootCause(failure).getMessage();
            throw new IOException("cannot listen on %s: %s".formatted(endpoint, cause), failure);
        } catch (RuntimeException failure) {
            sockets.close();
            throw failure;
        }
        var _ = watcher.scheduleWithFixedDelay(this::updateHealth, 0, POLL.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Goes on serving, for at most so long, until no PoSt is unfinished. Curio retries the other kinds in time. */
    public void awaitNoPoSt(Duration limit) {
        long start = System.nanoTime();
        while (System.nanoTime() - start < limit.toNanos()
                && jobs.unfinished().stream().anyMatch(Job::isPoSt)) {
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
    }

    /** Calls that are still waiting end as unavailable, and not as cancelled, so that their callers try again. */
    @Override
    public void close() {
        if (watcher.isShutdown()) {
            return;
        }
        watcher.shutdownNow();
        server.shutdown();
        awaitLastReplies();
        // shutdownNow may reset a stream first, which its caller sees as CANCELLED.
        engine.endCalls();
        awaitLastReplies();
        server.shutdownNow();
        sockets.close();
        jobs.unfinished().forEach(job -> job.outcome.cancel(false));
    }

    private void awaitLastReplies() {
        try {
            server.awaitTermination(LAST_REPLIES.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException signal) {
            Thread.currentThread().interrupt();
        }
    }

    private void updateHealth() {
        ServingStatus status = StatusReport.isServing(farm) ? ServingStatus.SERVING : ServingStatus.NOT_SERVING;
        health.setStatus(HealthStatusManager.SERVICE_NAME_ALL_SERVICES, status);
        health.setStatus(ProvingEngine.NAME, status);
    }
}
