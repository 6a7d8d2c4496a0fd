package io.sealgrid.node.certs;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** The time in which a certificate holds. */
public record Validity(Instant start, Instant end) {
    private static final Duration CLOCK_SKEW = Duration.ofHours(1);

    /** Starts a little in the past, so that a host whose clock is behind accepts a new certificate. */
    public static Validity days(int days) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        return new Validity(now.minus(CLOCK_SKEW), now.plus(Duration.ofDays(days)));
    }

    Validity endingBy(Instant limit) {
        return end.isAfter(limit) ? new Validity(start, limit) : this;
    }
}
