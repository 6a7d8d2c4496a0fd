package io.sealgrid.node.internal.prove;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.sealgrid.node.internal.process.SmallFile;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.internal.codec.TextDecoding;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Reads a proof that is raw, or written out as {@link ProofText} takes it. */
public final class ProofFile {
    /** Over ten times the hex of the longest proof, an aggregate. */
    private static final int MAX_BYTES = 1 << 20;

    /** Control bytes that a terminal's output lacks, as only one raw proof in ten million does. UTF-16 has single zeros. */
    private static final Pattern BINARY = Pattern.compile("[\\x01-\\x08\\x0e-\\x1a]|\\x00{4}");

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
        try {
            return ProofText.parse(decoded(content));
        } catch (InvalidInputException noProof) {
            // An aggregate, or a damaged proof, may begin with any byte.
            if (content.length >= Proof.BYTES
                    && BINARY.matcher(new String(content, ISO_8859_1)).find()) {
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
