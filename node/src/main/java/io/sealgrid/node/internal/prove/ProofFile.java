package io.sealgrid.node.internal.prove;

import com.google.common.base.CharMatcher;
import io.sealgrid.node.internal.process.SmallFile;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.internal.codec.TextDecoding;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Reads a proof that is raw, or written out as {@link ProofText} takes it. */
public final class ProofFile {
    /** Over ten times the hex of the longest proof, an aggregate. */
    private static final int MAX_BYTES = 1 << 20;

    /** What a terminal's output never has: a byte that is no character, or a control character but space and escape. */
    private static final Pattern BINARY = Pattern.compile("[\\uFFFD\\x00-\\x08\\x0e-\\x1a]");

    private ProofFile() {}

    static byte[] read(Path file) {
        return parse(SmallFile.read(file, "proof file", MAX_BYTES), file.toString());
    }

    /** Refuses text that is no proof. Other bytes are given back as they are, for the verifier to judge. */
    public static byte[] parse(byte[] content, String name) {
        // A compressed point begins with the bits 10, as no text does.
        if (content.length > 0 && (content[0] & 0xc0) == 0x80) {
            return content;
        }
        String text = decoded(content);
        try {
            return ProofText.parse(text);
        } catch (InvalidInputException noProof) {
            // Bytes that happen to pass for UTF-16 give next to no ASCII.
            if (BINARY.matcher(text).find() || CharMatcher.ascii().countIn(text) < text.length() / 8) {
                return content;
            }
            throw new InvalidInputException(Quoting.printable(name) + " " + noProof.getMessage(), noProof);
        }
    }

    private static String decoded(byte[] content) {
        try {
            return TextDecoding.reader(new ByteArrayInputStream(content)).readAllAsString();
        } catch (IOException undecodable) {
            return "\uFFFD";
        }
    }
}
