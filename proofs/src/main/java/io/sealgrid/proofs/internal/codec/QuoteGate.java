package io.sealgrid.proofs.internal.codec;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/**
 * Feeds a JSON parser so that one huge string can be streamed past it.
 *
 * <p>No read goes beyond a quote. Jackson reports a string as soon as it sees the opening quote, so at that moment the
 * whole body is still here. {@link #readStringBody} takes it, and the parser goes on as if the string were empty.
 */
public final class QuoteGate extends BlockStream {
    private final InputStream source;
    private final byte[] buffer = new byte[1 << 16];
    private int position;
    private int limit;

    public QuoteGate(InputStream source) {
        this.source = source;
    }

    @Override
    int readSome(byte[] into, int offset, int length) throws IOException {
        return fill()
                ? take(Math.min(bytesBeforeQuote(length) + 1, Math.min(length, limit - position)), into, offset)
                : -1;
    }

    /** Reads some of the bytes before the next quote, and returns how many: 0 once it is reached. */
    public int readStringBody(byte[] into) throws IOException {
        if (!fill()) {
            throw new EOFException();
        }
        return take(bytesBeforeQuote(into.length), into, 0);
    }

    private int bytesBeforeQuote(int atMost) {
        int end = position + Math.min(atMost, limit - position);
        for (int at = position; at < end; at++) {
            if (buffer[at] == '"') {
                return at - position;
            }
        }
        return end - position;
    }

    private int take(int count, byte[] into, int offset) {
        System.arraycopy(buffer, position, into, offset, count);
        position += count;
        return count;
    }

    private boolean fill() throws IOException {
        if (position == limit) {
            position = 0;
            limit = Math.max(source.read(buffer), 0);
        }
        return position < limit;
    }
}
