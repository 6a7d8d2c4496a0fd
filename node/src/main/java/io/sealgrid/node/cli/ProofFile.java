package io.sealgrid.node.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.sealgrid.proofs.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;

/** Reads a proof in hex or raw. A raw proof starts with a byte of 0x80 or more, so it never looks like hex. */
final class ProofFile {
    /** Twenty times the hex of the longest proof, which has 126 partitions. */
    private static final int MAX_BYTES = 1 << 20;

    private ProofFile() {}

    static byte[] read(Path file) {
        byte[] content = content(file);
        String text = new String(content, ISO_8859_1).replaceAll("\\s", "").replaceFirst("^0[xX]", "");
        if (!text.chars().allMatch(HexFormat::isHexDigit)) {
            return content;
        }
        if (text.length() % 2 != 0) {
            throw new InvalidInputException(file + " has an odd number of hex digits");
        }
        return HexFormat.of().parseHex(text);
    }

    private static byte[] content(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes(MAX_BYTES + 1);
            if (content.length > MAX_BYTES) {
                throw new InvalidInputException(file + " is too long to be a proof");
            }
            return content;
        } catch (NoSuchFileException missing) {
            throw new InvalidInputException("there is no proof file " + file, missing);
        } catch (IOException failure) {
            throw new InvalidInputException("cannot read %s: %s".formatted(file, failure), failure);
        }
    }
}
