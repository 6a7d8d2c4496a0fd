package io.sealgrid.node.internal.intake;

/** A request was refused for the number of jobs before it. */
public final class IntakeFullException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    IntakeFullException(int limit) {
        super("there are already %d unfinished jobs of this kind".formatted(limit));
    }
}
