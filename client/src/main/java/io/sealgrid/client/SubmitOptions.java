package io.sealgrid.client;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/** Immutable options of one submission. Start from {@link #defaults}; each {@code with} method returns a copy. */
public final class SubmitOptions {
    private static final SubmitOptions DEFAULTS = new SubmitOptions(_ -> {}, Priority.NORMAL, Optional.empty(), true);

    final Consumer<Progress> listener;
    final Priority priority;
    final Optional<Duration> timeout;
    final boolean reuse;

    private SubmitOptions(Consumer<Progress> listener, Priority priority, Optional<Duration> timeout, boolean reuse) {
        this.listener = listener;
        this.priority = priority;
        this.timeout = timeout;
        this.reuse = reuse;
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
        return new SubmitOptions(requireNonNull(listener), priority, timeout, reuse);
    }

    /**
     * Sets how soon the sector gets devices. Work that a device has admitted is never displaced.
     *
     * @param priority {@link Priority#NORMAL} by default
     * @return a copy with that priority
     */
    public SubmitOptions withPriority(Priority priority) {
        return new SubmitOptions(listener, requireNonNull(priority), timeout, reuse);
    }

    /**
     * Sets a deadline, after which the sector fails with a {@link FarmException} and its work is dropped.
     *
     * @param timeout the time from submission; by default there is none
     * @return a copy with that deadline
     */
    public SubmitOptions withTimeout(Duration timeout) {
        checkArgument(timeout.isPositive(), "the timeout must be positive");
        return new SubmitOptions(listener, priority, Optional.of(timeout), reuse);
    }

    /**
     * Sets whether the farm may answer with proofs that it has made, or is making, of the same content.
     *
     * @param reuse true by default; if false, every partition is proved afresh and is not kept
     * @return a copy with that choice
     */
    public SubmitOptions withReuse(boolean reuse) {
        return new SubmitOptions(listener, priority, timeout, reuse);
    }
}
