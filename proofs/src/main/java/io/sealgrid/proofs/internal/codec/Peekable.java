package io.sealgrid.proofs.internal.codec;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;

/** A buffered stream whose next bytes can be looked at, to tell formats apart. */
public final class Peekable extends BufferedInputStream {
    public static final int ANY = -1;

    private static final int BUFFER_BYTES = 1 << 16;

    public Peekable(InputStream in) {
        super(in, BUFFER_BYTES);
    }

    /** The next bytes, or as many as are left. */
    public byte[] peek(int count) throws IOException {
        mark(count);
        byte[] next = readNBytes(count);
        reset();
        return next;
    }

    public boolean atEnd() throws IOException {
        return !startsWith(ANY);
    }

    /** Whether the next bytes are these; {@link #ANY} matches every byte. */
    public boolean startsWith(int... magic) throws IOException {
        byte[] next = peek(magic.length);
        for (int i = 0; i < magic.length; i++) {
            if (i == next.length || (magic[i] != ANY && magic[i] != Byte.toUnsignedInt(next[i]))) {
                return false;
            }
        }
        return true;
    }
}
