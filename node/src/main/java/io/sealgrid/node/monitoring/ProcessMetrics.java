package io.sealgrid.node.monitoring;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Instant;
import java.util.Optional;

/** The metrics that a node and a front end have alike. Thread-safe. */
final class ProcessMetrics {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    ProcessMetrics(Optional<Instant> certificateExpiry) {
        new JvmMemoryMetrics().bindTo(registry);
        new JvmThreadMetrics().bindTo(registry);
        FunctionCounter.builder(
                        "process_cpu_seconds", this, _ -> ProcessUse.cpuTime().toMillis() / 1e3)
                .description("User and system time")
                .register(registry);
        Gauge.builder("process_resident_memory_bytes", ProcessUse::rssBytes)
                .description("Host memory, any SRS included")
                .register(registry);
        certificateExpiry.ifPresent(
                expiry -> Gauge.builder("sealgrid_certificate_expiry_timestamp_seconds", expiry::getEpochSecond)
                        .description("When this member's certificate ends")
                        .register(registry));
    }

    String scrape() {
        return registry.scrape();
    }
}
