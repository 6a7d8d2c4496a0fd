package io.sealgrid.client;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;

/** Immutable options of one submission. Start from {@link #defaults}; each {@code with} method returns a copy. */
public final class SubmitOptions {
    private static final SubmitOptions DEFAULTS = new SubmitOptions(_ -> {});

    private final Consumer<Progress> listener;

    private SubmitOptions(Consumer<Progress> listener) {
        this.listener = listener;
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
        return new SubmitOptions(requireNonNull(listener));
    }

    Consumer<Progress> listener() {
        return listener;
    }
}
