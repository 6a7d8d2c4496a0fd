package io.sealgrid.node.internal.prove;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.sealgrid.node.internal.process.SmallFile;
import io.sealgrid.proofs.InvalidInputException;
import java.nio.file.Path;
import java.util.HexFormat;

/** Reads a proof in hex or raw. A raw proof starts with a byte of 0x80 to 0xbf, so it never looks like text. */
public final class ProofFile {
    /** Twenty times the hex of the longest proof, which has 126 partitions. */
    private static final int MAX_BYTES = 1 << 20;

    private ProofFile() {}

    static byte[] read(Path file) {
        return parse(SmallFile.read(file, "proof file", MAX_BYTES), file.toString());
    }

    public static byte[] parse(byte[] content, String name) {
        String text = text(content).replaceAll("[\\s\ufeff]", "").replaceFirst("^0[xX]", "");
        if (!text.chars().allMatch(HexFormat::isHexDigit)) {
            return content;
        }
        if (text.length() % 2 != 0) {
            throw new InvalidInputException(name + " has an odd number of hex digits");
        }
        return HexFormat.of().parseHex(text);
    }

    /** PowerShell's {@code >} writes a byte-order mark. */
    private static String text(byte[] content) {
        int first = content.length == 0 ? 0 : Byte.toUnsignedInt(content[0]);
        return new String(content, first >= 0xfe ? UTF_16 : first == 0xef ? UTF_8 : ISO_8859_1);
    }
}
