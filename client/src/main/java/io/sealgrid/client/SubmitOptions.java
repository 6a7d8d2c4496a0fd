package io.sealgrid.client;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.sealgrid.proofs.Api;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/** Immutable options of one submission. Start from {@link #defaults}; each {@code with} method returns a copy. */
@Api
public final class SubmitOptions {
    private static final SubmitOptions DEFAULTS =
            new SubmitOptions(_ -> {}, Priority.NORMAL, Optional.empty(), true, Optional.empty(), false);

    final Consumer<Progress> listener;
    final Priority priority;
    final Optional<Duration> timeout;
    final boolean reuse;
    final Optional<Duration> outageTimeout;
    final boolean aggregation;

    private SubmitOptions(
            Consumer<Progress> listener,
            Priority priority,
            Optional<Duration> timeout,
            boolean reuse,
            Optional<Duration> outageTimeout,
            boolean aggregation) {
        this.listener = listener;
        this.priority = priority;
        this.timeout = timeout;
        this.reuse = reuse;
        this.outageTimeout = outageTimeout;
        this.aggregation = aggregation;
    }

    /** {@return the options that {@code submit} has when given none} */
    public static SubmitOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Follows the sector's progress.
     *
     * @param listener called with zero partitions at the start and then after each one, a call at a time, on a thread
     *     of the client. What it throws is logged, and does not fail the sector.
     * @return a copy with that listener
     */
    public SubmitOptions withProgress(Consumer<Progress> listener) {
        return new SubmitOptions(requireNonNull(listener), priority, timeout, reuse, outageTimeout, aggregation);
    }

    /**
     * Sets how soon the sector gets devices. Work that a device has admitted is never displaced.
     *
     * @param priority {@link Priority#NORMAL} by default
     * @return a copy with that priority
     */
    public SubmitOptions withPriority(Priority priority) {
        return new SubmitOptions(listener, requireNonNull(priority), timeout, reuse, outageTimeout, aggregation);
    }

    /**
     * Sets a deadline, after which the sector fails with a {@link FarmException} and its work is dropped.
     *
     * @param timeout the time from submission; by default there is none
     * @return a copy with that deadline
     */
    public SubmitOptions withTimeout(Duration timeout) {
        checkArgument(timeout.isPositive(), "the timeout must be positive");
        return new SubmitOptions(listener, priority, Optional.of(timeout), reuse, outageTimeout, aggregation);
    }

    /**
     * Sets whether the farm may answer with proofs that it has made, or is making, of the same content.
     *
     * @param reuse true by default; if false, every partition is proved afresh and is not kept
     * @return a copy with that choice
     */
    public SubmitOptions withReuse(boolean reuse) {
        return new SubmitOptions(listener, priority, timeout, reuse, outageTimeout, aggregation);
    }

    /**
     * Sets how long this job waits while no device serves its circuit, in place of {@linkplain
     * ProofClient.Builder#outageTimeout the client's time}. The job then also waits for a circuit that no node has yet
     * offered, since the only host for it may be down.
     *
     * @param patience the time from submission, or from when the circuit was last served if that is later, after which
     *     the job fails with a {@link FarmOutageException}
     * @return a copy with that patience
     */
    public SubmitOptions withOutageTimeout(Duration patience) {
        checkArgument(!patience.isNegative(), "the timeout cannot be negative");
        return new SubmitOptions(listener, priority, timeout, reuse, Optional.of(patience), aggregation);
    }

    /**
     * Sets whether a non-interactive sector is aggregated as part of its job. The job then fails before it reaches a
     * device if the {@code .srs} file is at fault, and {@link SectorProof#chainBytes} returns at once. Other jobs are
     * not affected.
     *
     * @param aggregation false by default
     * @return a copy with that choice
     */
    public SubmitOptions withAggregation(boolean aggregation) {
        return new SubmitOptions(listener, priority, timeout, reuse, outageTimeout, aggregation);
    }
}
