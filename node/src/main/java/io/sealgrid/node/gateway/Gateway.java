package io.sealgrid.node.gateway;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.Server;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.protobuf.services.ProtoReflectionService;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import io.sealgrid.client.ProofClient;
import io.sealgrid.node.internal.intake.Farm;
import io.sealgrid.node.internal.intake.Intake;
import io.sealgrid.node.internal.intake.IntakeJob;
import io.sealgrid.node.internal.intake.IntakeRules;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The gRPC server. It takes calls before the farm is there, and they wait for it. */
public final class Gateway implements AutoCloseable {
    /** For health and reflection. The requests of the other methods pass gRPC by. */
    private static final int MAX_MESSAGE_BYTES = 16 << 10;

    /** What one call can make the gateway hold in memory. A Winning PoSt fits in it. */
    private static final int FLOW_WINDOW_BYTES = 512 << 10;

    /** Of each kind. It bounds the spool, and the heap that waiting jobs take. */
    private static final int MAX_UNFINISHED = 500;

    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration LAST_REPLIES = Duration.ofSeconds(1);

    /**
     * What the gateway may spend.
     *
     * @param heapBytes the heap that it shares out among jobs
     * @param linger how long a job goes on once its last caller has left
     * @param arrival how long the sender of a request may stall
     */
    public record Limits(long heapBytes, Duration linger, Duration arrival) {
        public static Limits defaults() {
            return new Limits(Runtime.getRuntime().maxMemory(), Duration.ofMinutes(1), Duration.ofMinutes(2));
        }

        /** With the default patience. */
        public IntakeRules rules() {
            return new IntakeRules(
                    heapBytes, MAX_UNFINISHED, linger, IntakeRules.patient().patience());
        }
    }

    private final CompletableFuture<ProofClient> farm;
    private final Intake intake;
    private final ProvingEngine engine;
    private final HealthStatusManager health = new HealthStatusManager();
    private final ScheduledExecutorService watcher = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("sealgrid-health").factory());
    private final Arrivals arrivals = new Arrivals();
    private final Sockets sockets = new Sockets();
    private final Server server;

    /** Starts to listen. The caller closes the client, after the gateway. */
    public Gateway(Endpoint endpoint, CompletableFuture<ProofClient> farm, Limits limits) throws IOException {
        this(endpoint, farm, new Intake(farm.thenApply(Farm::of), limits.rules()), limits.arrival());
    }

    /** The same with an intake over that farm, which the gateway closes. A sender may stall for {@code silence}. */
    @SuppressWarnings("deprecation") // Older tools know only the first version of reflection.
    public Gateway(Endpoint endpoint, CompletableFuture<ProofClient> farm, Intake intake, Duration silence)
            throws IOException {
        this.farm = farm;
        this.intake = intake;
        Jobs jobs = new Jobs(intake);
        intake.listen(jobs);
        engine = new ProvingEngine(jobs, intake.metrics(), farm);
        FrameTap tap = engine.tap(arrivals);
        updateHealth();
        try {
            server = sockets.server(endpoint)
                    .protocolNegotiator(tap)
                    .maxInboundMessageSize(MAX_MESSAGE_BYTES)
                    .flowControlWindow(FLOW_WINDOW_BYTES)
                    .keepAliveTime(1, TimeUnit.MINUTES)
                    .keepAliveTimeout(1, TimeUnit.MINUTES)
                    .permitKeepAliveTime(5, TimeUnit.SECONDS)
                    .permitKeepAliveWithoutCalls(true)
                    .addService(engine.definition(tap))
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
        var _ = watcher.scheduleWithFixedDelay(
                () -> arrivals.endStalled(silence), 0, POLL.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Goes on serving, for at most so long, until no PoSt is unfinished. Curio retries the other kinds in time. */
    public void awaitNoPoSt(Duration limit) {
        long start = System.nanoTime();
        while (System.nanoTime() - start < limit.toNanos()
                && (arrivals.mayBringPoSt() || intake.unfinished().stream().anyMatch(IntakeJob::isPoSt))) {
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
    }

    /** The same, but then it takes no more calls, and also finishes a PoSt that has come in the last moment. */
    public void drain(Duration limit) {
        long start = System.nanoTime();
        awaitNoPoSt(limit);
        server.shutdown();
        awaitLastReplies();
        awaitNoPoSt(limit.minusNanos(System.nanoTime() - start));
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
        intake.close();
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
