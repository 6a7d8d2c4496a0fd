package io.sealgrid.proofs.internal.forms;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.internal.codec.TextDecoding;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** The first bytes of a job, by which each form knows its own. */
final class Head {
    private static final int BYTES = 128;
    private static final int SHOWN = 16;

    private final byte[] bytes;
    private final String text;

    /** Leaves the content where it was. */
    Head(InputStream content) throws IOException {
        content.mark(BYTES);
        bytes = content.readNBytes(BYTES);
        content.reset();
        text = decoded(bytes);
    }

    boolean isEmpty() {
        return bytes.length == 0;
    }

    /** The little-endian number at an offset, or -1 past the end. */
    long int32(int offset) {
        return offset + Integer.BYTES > bytes.length
                ? -1
                : ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).getInt(offset);
    }

    /** Likewise. */
    long int64(int offset) {
        return offset + Long.BYTES > bytes.length
                ? -1
                : ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).getLong(offset);
    }

    boolean textBeginsWith(Pattern start) {
        return start.matcher(text).lookingAt();
    }

    /** For a message: in quotes if it is plain text, and otherwise in hex. */
    @Override
    public String toString() {
        String start = text.substring(0, Math.min(text.length(), SHOWN));
        return start.matches("[\\p{Print}\\s]+")
                ? Quoting.quote(start.replaceAll("\\s", " "))
                : "the bytes " + HexFormat.ofDelimiter(" ").formatHex(bytes, 0, Math.min(bytes.length, SHOWN));
    }

    private static String decoded(byte[] bytes) throws IOException {
        try {
            return TextDecoding.reader(new ByteArrayInputStream(bytes)).readAllAsString();
        } catch (CharConversionException binary) {
            return "";
        }
    }
}
