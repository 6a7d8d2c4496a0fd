package io.sealgrid.node.gateway;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.sealgrid.node.gateway.wire.AwaitProofResponse;
import io.sealgrid.node.gateway.wire.AwaitProofResponse.Status;
import io.sealgrid.node.internal.intake.IntakeJob;
import io.sealgrid.proofs.circuits.CircuitId.Kind;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The gateway's metrics, as {@code docs/gateway.md} lists them. No label holds a caller's text. Thread-safe. */
final class GatewayMetrics {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    GatewayMetrics() {
        new UptimeMetrics().bindTo(registry);
        for (Kind kind : Kind.values()) {
            List.of(Status.COMPLETED, Status.FAILED, Status.CANCELLED).forEach(outcome -> ended(kind, outcome));
        }
    }

    void watch(Jobs jobs) {
        for (Kind kind : Kind.values()) {
            for (boolean sent : new boolean[] {false, true}) {
                Gauge.builder(
                                "sealgrid.gateway.unfinished.jobs",
                                () -> jobs.unfinished().stream()
                                        .filter(job ->
                                                job.kind() == kind && (job.step() == IntakeJob.Step.WITH_FARM) == sent)
                                        .count())
                        .description("Jobs that wait in the gateway, or are with the farm")
                        .tags("kind", label(kind), "place", sent ? "farm" : "gateway")
                        .register(registry);
            }
        }
    }

    void record(IntakeJob job, AwaitProofResponse result) {
        ended(job.kind(), result.getStatus()).increment();
        if (result.getStatus() == Status.COMPLETED) {
            Timer.builder("sealgrid.gateway.job")
                    .description("From a request's arrival to its verified proof")
                    .tag("kind", label(job.kind()))
                    .register(registry)
                    .record(Duration.ofMillis(result.getTotalMs()));
        }
    }

    long total(Status outcome) {
        return Arrays.stream(Kind.values())
                .mapToLong(kind -> (long) ended(kind, outcome).count())
                .sum();
    }

    String text() {
        return registry.scrape();
    }

    private Counter ended(Kind kind, Status outcome) {
        return Counter.builder("sealgrid.gateway.jobs")
                .description("Jobs that have ended")
                .tags("kind", label(kind), "outcome", label(outcome))
                .register(registry);
    }

    private static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
