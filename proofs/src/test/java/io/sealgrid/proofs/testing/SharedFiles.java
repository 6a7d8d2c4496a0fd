package io.sealgrid.proofs.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Big files and other projects' test vectors, which lie in an optional folder {@code shared} beside the checkout. Asking
 * for one that is absent skips the calling test.
 */
public final class SharedFiles {
    private SharedFiles() {}

    /** A file such as {@code public-data/parameters.json}. */
    public static Path path(String file) {
        // Maven runs each module's tests in that module's folder.
        Path path = Path.of("../../shared", file).toAbsolutePath().normalize();
        assumeTrue(Files.exists(path), "../shared/" + file + " is absent");
        return path;
    }

    public static byte[] bytes(String file) {
        try {
            return Files.readAllBytes(path(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static JsonNode json(String file) {
        return ReferenceFiles.parse(bytes(file));
    }
}
