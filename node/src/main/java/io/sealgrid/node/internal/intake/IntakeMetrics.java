package io.sealgrid.node.internal.intake;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.circuits.CircuitId.Kind;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A front end's metrics, as {@code docs/monitoring.md} lists them. They keep the names under which the gateway released
 * them. No label holds a caller's text. Thread-safe.
 */
public final class IntakeMetrics {
    private static final String READY = "ready";

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Supplier<List<IntakeJob>> unfinished;
    private final CompletableFuture<Farm> farm;
    private volatile List<CircuitId> circuits = List.of();
    private volatile Optional<Instant> certificateExpiry = Optional.empty();

    IntakeMetrics(Supplier<List<IntakeJob>> unfinished, CompletableFuture<Farm> farm) {
        this.unfinished = unfinished;
        this.farm = farm;
        new UptimeMetrics().bindTo(registry);
        Arrays.stream(Kind.values()).forEach(this::register);
    }

    /** Call it once, with the circuits that the front end takes, and the end of its certificate if it has one. */
    public void describe(List<CircuitId> taken, Optional<Instant> expiry) {
        circuits = taken;
        certificateExpiry = expiry;
        gauge("ready", "1 if the farm serves any of its circuits", Tags.empty(), () -> state().equals(READY) ? 1 : 0);
        for (CircuitId circuit : taken) {
            Tags tags = Tags.of("circuit", circuit.toString());
            gauge("circuit.served", "1 if some device takes its work", tags, () -> isServed(circuit) ? 1 : 0);
            gauge(
                    "circuit.jobs",
                    "Unfinished jobs that have been read",
                    tags,
                    () -> jobs(job -> job.circuit().equals(Optional.of(circuit)))
                            .count());
        }
    }

    public Optional<Instant> certificateExpiry() {
        return certificateExpiry;
    }

    /** In a node's words: "joining", "ready" or "not serving". */
    public String state() {
        if (farm.state() != Future.State.SUCCESS) {
            return "joining";
        }
        return circuits.stream().anyMatch(this::isServed) ? READY : "not serving";
    }

    /** The jobs that have ended so. */
    public long total(Future.State outcome) {
        return Arrays.stream(Kind.values())
                .mapToLong(kind -> (long) ended(kind, outcome).count())
                .sum();
    }

    /** In Prometheus's text format. */
    public String scrape() {
        return registry.scrape();
    }

    void record(IntakeJob job, Future.State outcome) {
        ended(job.kind(), outcome).increment();
        if (outcome == Future.State.SUCCESS) {
            timer(job.kind()).record(job.age());
        }
    }

    /** Every series is there from the start, or Prometheus would not see its first increase. */
    private void register(Kind kind) {
        Stream.of(Future.State.SUCCESS, Future.State.FAILED, Future.State.CANCELLED)
                .forEach(outcome -> ended(kind, outcome));
        timer(kind);
        for (boolean sent : new boolean[] {false, true}) {
            gauge(
                    "unfinished.jobs",
                    "Jobs that wait in the gateway, or are with the farm",
                    tags(kind).and("place", sent ? "farm" : "gateway"),
                    () -> jobs(job -> job.kind() == kind && (job.step() == IntakeJob.Step.WITH_FARM) == sent)
                            .count());
        }
        gauge(
                "oldest.job.seconds",
                "The age of the oldest unfinished job",
                tags(kind),
                () -> jobs(job -> job.kind() == kind)
                        .mapToDouble(job -> job.age().toMillis() / 1e3)
                        .max()
                        .orElse(0));
    }

    private boolean isServed(CircuitId circuit) {
        return farm.state() == Future.State.SUCCESS && farm.resultNow().serves(circuit);
    }

    private Stream<IntakeJob> jobs(Predicate<IntakeJob> wanted) {
        return unfinished.get().stream().filter(wanted);
    }

    private void gauge(String name, String help, Tags tags, Supplier<Number> value) {
        Gauge.builder("sealgrid.gateway." + name, value)
                .description(help)
                .tags(tags)
                .register(registry);
    }

    private Timer timer(Kind kind) {
        return Timer.builder("sealgrid.gateway.job")
                .description("From a request's arrival to its verified proof")
                .tags(tags(kind))
                .register(registry);
    }

    private Counter ended(Kind kind, Future.State outcome) {
        return Counter.builder("sealgrid.gateway.jobs")
                .description("Jobs that have ended")
                .tags(tags(kind).and("outcome", outcome == Future.State.SUCCESS ? "completed" : label(outcome)))
                .register(registry);
    }

    private static Tags tags(Kind kind) {
        return Tags.of("kind", label(kind));
    }

    private static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
