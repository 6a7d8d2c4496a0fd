package io.sealgrid.proofs.internal.codec;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HexFormat;

/**
 * Decodes the body of a JSON string as base64, piece by piece. It may be wrapped at any width, unpadded or URL-safe,
 * and may use JSON's escapes: .NET writes each plus sign as one, and PHP each slash.
 */
public final class Base64Body extends BlockStream {
    private static final int PIECE_BYTES = 1 << 13;
    private static final int GROUP_DIGITS = 4;
    private static final int UNICODE_ESCAPE_CHARS = 6;
    private static final boolean[] IS_DIGIT = new boolean[256];

    static {
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
                .chars()
                .forEach(c -> IS_DIGIT[c] = true);
    }

    private final QuoteGate source;
    private final byte[] piece = new byte[PIECE_BYTES];
    private final byte[] digits = new byte[PIECE_BYTES + GROUP_DIGITS];
    private final StringBuilder escape = new StringBuilder();
    private ByteBuffer decoded = ByteBuffer.allocate(0);
    private int digitCount;
    private boolean padded;
    private boolean ended;

    public Base64Body(QuoteGate source) {
        this.source = source;
    }

    @Override
    int readSome(byte[] into, int offset, int length) throws IOException {
        while (!decoded.hasRemaining()) {
            if (ended) {
                return -1;
            }
            decodePiece();
        }
        int count = Math.min(length, decoded.remaining());
        decoded.get(into, offset, count);
        return count;
    }

    private void decodePiece() throws IOException {
        int length = source.readStringBody(piece);
        ended = length == 0;
        for (int at = 0; at < length; ) {
            at = copyPlainDigits(at, length);
            if (at < length) {
                acceptRaw((char) Byte.toUnsignedInt(piece[at++]));
            }
        }
        int rest = digitCount % GROUP_DIGITS;
        if (ended && (rest == 1 || !escape.isEmpty())) {
            throw new InvalidInputException("the base64 ends in the middle of a byte");
        }
        int whole = ended ? digitCount : digitCount - rest;
        decoded = Base64.getDecoder().decode(ByteBuffer.wrap(digits, 0, whole));
        System.arraycopy(digits, whole, digits, 0, digitCount - whole);
        digitCount -= whole;
    }

    /** The fast path: copies a run that needs no cleaning, and returns where it ends. */
    private int copyPlainDigits(int from, int length) {
        if (padded || !escape.isEmpty()) {
            return from;
        }
        int to = from;
        while (to < length && IS_DIGIT[piece[to] & 0xff]) {
            to++;
        }
        System.arraycopy(piece, from, digits, digitCount, to - from);
        digitCount += to - from;
        return to;
    }

    private void acceptRaw(char c) {
        if (escape.isEmpty() && c != '\\') {
            accept(c);
            return;
        }
        escape.append(c);
        if (escape.length() == 1 || (escape.charAt(1) == 'u' && escape.length() < UNICODE_ESCAPE_CHARS)) {
            return;
        }
        accept(
                switch (escape.charAt(1)) {
                    case 'n', 'r', 't' -> ' ';
                    case '/' -> '/';
                    case 'u' -> unicodeEscape();
                    default -> throw notBase64(escape.toString());
                });
        escape.setLength(0);
    }

    private char unicodeEscape() {
        if (!escape.chars().skip(2).allMatch(HexFormat::isHexDigit)) {
            throw notBase64(escape.toString());
        }
        return (char) HexFormat.fromHexDigits(escape, 2, UNICODE_ESCAPE_CHARS);
    }

    private void accept(char c) {
        switch (c) {
            case ' ', '\n', '\r', '\t' -> {}
            case '=' -> padded = true;
            case '-' -> accept('+');
            case '_' -> accept('/');
            default -> {
                if (c >= IS_DIGIT.length || !IS_DIGIT[c]) {
                    throw notBase64(String.valueOf(c));
                }
                if (padded) {
                    throw new InvalidInputException("the base64 goes on after its padding");
                }
                digits[digitCount++] = (byte) c;
            }
        }
    }

    private static InvalidInputException notBase64(String text) {
        return new InvalidInputException(Quoting.quote(text) + " cannot be in base64");
    }
}
