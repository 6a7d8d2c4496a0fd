package io.sealgrid.node.internal.prove;

import com.google.common.base.CharMatcher;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.internal.codec.Base64Stream;
import io.sealgrid.proofs.internal.codec.Place;
import io.sealgrid.proofs.internal.snarkpack.AggregateFormat;
import io.sealgrid.proofs.internal.snarkpack.InnerProductSrs;
import java.io.Reader;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds a proof in text, in hex or base64. It may be the whole text, wrapped in any way, or one word among others, as in
 * lotus-bench's {@code proof: HEX} and {@code p: BASE64}, and in the {@code HEX  path} of {@code prove FOLDER}.
 */
final class ProofText {
    /** The shortest proof, in base64. */
    private static final int LEAST_CHARS = Proof.BYTES / 3 * 4;

    private static final Pattern LABEL = Pattern.compile("^\\s*+[A-Za-z_ ]{1,20}[:=]");
    private static final Pattern LONG_WORD = Pattern.compile("[^\\s\"':,;=()\\[\\]{}]{%d,}".formatted(LEAST_CHARS));

    /** A job's name may be hex digits too, such as a sector's number. */
    private static final Pattern BEFORE_A_PATH =
            Pattern.compile("(?m)^\\p{XDigit}{%d,}+ {2}\\S".formatted(2 * Proof.BYTES));

    private static final CharMatcher SPACE = CharMatcher.whitespace().or(CharMatcher.anyOf("\ufeff\u200b"));
    private static final CharMatcher HEX = CharMatcher.anyOf("0123456789abcdefABCDEF");

    private ProofText() {}

    /** A refusal's message goes on from the file's name. */
    static byte[] parse(String text) {
        byte[] found = find(text);
        if (!isLengthOfAProof(found.length)) {
            throw new InvalidInputException(
                    "holds no whole proof: it decodes to %d bytes, which is neither %d for each partition nor an aggregate's length"
                            .formatted(found.length, Proof.BYTES));
        }
        return found;
    }

    private static boolean isLengthOfAProof(int bytes) {
        return (bytes > 0 && bytes % Proof.BYTES == 0)
                || IntStream.iterate(2, proofs -> proofs <= InnerProductSrs.MAX_PROOFS, proofs -> 2 * proofs)
                        .anyMatch(proofs -> AggregateFormat.bytes(proofs) == bytes);
    }

    private static byte[] find(String text) {
        String unlabelled = LABEL.matcher(text).replaceFirst("");
        String whole = withoutPrefix(SPACE.removeFrom(unlabelled));
        if (whole.isEmpty()) {
            throw new InvalidInputException("is empty");
        } else if (HEX.matchesAllOf(whole) && !BEFORE_A_PATH.matcher(text).find()) {
            return decode(whole);
        } else if (whole.length() >= LEAST_CHARS && unlabelled.lines().allMatch(ProofText::isOneRunOfBase64)) {
            return decode(SPACE.removeFrom(unlabelled));
        }
        List<String> words = text.lines()
                .flatMap(line -> LONG_WORD.matcher(line).results().limit(1))
                .map(MatchResult::group)
                .distinct()
                .toList();
        if (words.size() > 1) {
            throw new InvalidInputException(
                    "holds %d proofs; give a file with only this job's line".formatted(words.size()));
        } else if (words.isEmpty()) {
            throw new InvalidInputException(
                    "holds no proof, which has at least %d characters of hex or %d of base64: it begins with %s"
                            .formatted(
                                    2 * Proof.BYTES, LEAST_CHARS, Quoting.quote(SPACE.trimAndCollapseFrom(text, ' '))));
        }
        return decode(SPACE.trimFrom(words.getFirst()));
    }

    private static boolean isOneRunOfBase64(String line) {
        return SPACE.trimFrom(line).matches("[A-Za-z0-9+/_=-]*");
    }

    /** Hex is valid base64 too, but only a third of base64's digits are hex digits. */
    private static byte[] decode(String word) {
        String digits = withoutPrefix(word);
        if (HEX.countIn(digits) < digits.length() * 0.9) {
            return fromBase64(word);
        }
        int stray = HEX.negate().indexIn(digits);
        if (stray >= 0) {
            throw new InvalidInputException(
                    "has %s after %d hex digits".formatted(Quoting.quote(digits.substring(stray, stray + 1)), stray));
        } else if (digits.length() % 2 != 0) {
            throw new InvalidInputException("has an odd number of hex digits");
        }
        return HexFormat.of().parseHex(digits);
    }

    private static byte[] fromBase64(String word) {
        return Place.at("is neither hex nor base64", () -> new Base64Stream(Reader.of(word)).readAllBytes());
    }

    private static String withoutPrefix(String word) {
        return word.replaceFirst("^0[xX]", "");
    }
}
