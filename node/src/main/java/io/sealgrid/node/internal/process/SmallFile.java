package io.sealgrid.node.internal.process;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.internal.files.FileFailures;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a file whole, unless a slip has named a huge or endless one. */
public final class SmallFile {
    private SmallFile() {}

    /** {@code kind} is for messages: "proof file". */
    public static byte[] read(Path file, String kind, int maxBytes) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes(maxBytes + 1);
            if (content.length > maxBytes) {
                throw new InvalidInputException("%s is too long to be a %s".formatted(file, kind));
            }
            return content;
        } catch (IOException failure) {
            throw new InvalidInputException(
                    "cannot read the %s %s".formatted(kind, FileFailures.describe(file, failure)), failure);
        }
    }
}
