package io.sealgrid.node.internal.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the word that a misspelt one was meant to be. */
final class Spelling {
    /** Gives -1 beyond two edits. */
    private static final LevenshteinDistance EDITS = new LevenshteinDistance(2);

    private Spelling() {}

    static Optional<String> nearest(String word, Collection<String> known) {
        return known.stream()
                .filter(other -> edits(word, other) >= 0)
                .min(Comparator.comparingInt(other -> edits(word, other)));
    }

    private static int edits(String one, String other) {
        return EDITS.apply(one.toLowerCase(Locale.ROOT), other.toLowerCase(Locale.ROOT));
    }
}
