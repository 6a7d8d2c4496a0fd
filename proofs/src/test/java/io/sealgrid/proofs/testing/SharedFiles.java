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
        return read(path(file));
    }

    public static JsonNode json(String file) {
        return ReferenceFiles.parse(bytes(file));
    }

    /** A file that is too big even for {@code shared}. */
    static byte[] fabricated(String file) {
        String folder = System.getProperty("jobs");
        assumeTrue(folder != null && Files.exists(Path.of(folder, file)), file + " is not in a folder -Djobs=DIR");
        return read(Path.of(folder, file));
    }

    private static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
