package io.sealgrid.node.internal.console;

import org.jspecify.annotations.Nullable;

/**
 * Something that an operator should know, in a sentence.
 *
 * @param level {@code critical} if proofs are missed or held up, else {@code warning}, or "note" if it was ordered
 * @param job the id of the job that it is about
 * @param node the name of the node that it is about
 */
public record Problem(
        String level,
        String text,
        @Nullable String job,
        @Nullable String node) {
    static final String CRITICAL = "critical";
    static final String WARNING = "warning";
    static final String NOTE = "note";
}
