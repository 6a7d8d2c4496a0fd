package io.sealgrid.node.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A file of {@code release/surface}. Each line is one thing that a release has, and that later ones must keep. */
public enum Listing {
    JAVA,
    GRPC,
    COMMANDS,
    SETTINGS,
    PLAYBOOKS,
    JSON,
    MONITORING;

    private static final boolean RECORDING = Boolean.getBoolean("record-surface");

    public Set<String> released() {
        try {
            return new TreeSet<>(Files.readAllLines(file()));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** If nothing is gone, {@code -Drecord-surface} then makes a promise of all that is there. */
    public void assertKeptBy(Stream<String> lines) throws IOException {
        Set<String> present = new TreeSet<>(lines.toList());
        assertThat(Sets.difference(released(), present))
                .as("what %s promises, and this build lacks", file())
                .isEmpty();
        if (RECORDING) {
            Files.write(file(), present);
        }
        assertThat(released()).as("%s", file()).isNotEmpty();
    }

    private Path file() {
        return Path.of("../release/surface", name().toLowerCase(Locale.ROOT) + ".txt");
    }
}
