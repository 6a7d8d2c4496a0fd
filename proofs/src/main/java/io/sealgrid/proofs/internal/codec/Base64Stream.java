package io.sealgrid.proofs.internal.codec;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;

/**
 * Streams the bytes of base64, which may be wrapped at any width, unpadded or URL-safe. It hands blocks to the JDK's
 * decoder: Commons Codec's stream takes five times as long, and passes over damage in silence.
 */
public final class Base64Stream extends InputStream {
    private static final int BLOCK_CHARS = 1 << 13;
    private static final int GROUP_DIGITS = 4;

    /** For each character its digit in the standard alphabet, or -1. */
    private static final byte[] DIGITS = new byte[Character.MAX_VALUE + 1];

    static {
        Arrays.fill(DIGITS, (byte) -1);
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
                .chars()
                .forEach(c -> DIGITS[c] = (byte) c);
        DIGITS['-'] = '+';
        DIGITS['_'] = '/';
    }

    private final Reader text;
    private final char[] block = new char[BLOCK_CHARS];
    private final ByteBuffer digits = ByteBuffer.allocate(BLOCK_CHARS + GROUP_DIGITS);
    private ByteBuffer decoded = ByteBuffer.allocate(0);
    private boolean padded;
    private boolean ended;

    /** Reading this to its end reads the text to its end. */
    public Base64Stream(Reader text) {
        this.text = text;
    }

    @Override
    public int read() throws IOException {
        return fill() ? Byte.toUnsignedInt(decoded.get()) : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length > 0 && !fill()) {
            return -1;
        }
        int count = Math.min(length, decoded.remaining());
        decoded.get(into, offset, count);
        return count;
    }

    static InvalidInputException stray(String text) {
        return new InvalidInputException(Quoting.quote(text) + " cannot be in base64");
    }

    private boolean fill() throws IOException {
        while (!decoded.hasRemaining() && !ended) {
            int chars = text.read(block);
            ended = chars < 0;
            if (!ended && (padded || !copyIfAllDigits(chars))) {
                copyDigits(chars);
            }
            int rest = digits.flip().remaining() % GROUP_DIGITS;
            if (ended && rest == 1) {
                throw new InvalidInputException("the base64 ends in the middle of a byte");
            }
            int whole = digits.remaining() - (ended ? 0 : rest);
            decoded = Base64.getDecoder().decode(digits.slice(0, whole));
            digits.position(whole).compact();
        }
        return decoded.hasRemaining();
    }

    /** The fast path, without a branch for each character. */
    private boolean copyIfAllDigits(int chars) {
        byte[] into = digits.array();
        int start = digits.position();
        int signs = 0;
        for (int i = 0; i < chars; i++) {
            byte digit = DIGITS[block[i]];
            into[start + i] = digit;
            signs |= digit;
        }
        digits.position(signs < 0 ? start : start + chars);
        return signs >= 0;
    }

    private void copyDigits(int chars) {
        for (int i = 0; i < chars; i++) {
            char c = block[i];
            if (DIGITS[c] >= 0) {
                if (padded) {
                    throw new InvalidInputException("the base64 goes on after its padding");
                }
                digits.put(DIGITS[c]);
            } else if (c == '=') {
                padded = true;
            } else if (!Character.isWhitespace(c)) {
                throw stray(String.valueOf(c));
            }
        }
    }
}
