package io.sealgrid.proofs.internal.codec;

import java.io.IOException;
import java.io.InputStream;

/** A stream that is defined by how it reads many bytes, where {@link InputStream} asks how to read one. */
abstract class BlockStream extends InputStream {
    /** Reads at least one byte, or returns -1 at the end. */
    abstract int readSome(byte[] into, int offset, int length) throws IOException;

    @Override
    public final int read(byte[] into, int offset, int length) throws IOException {
        return length == 0 ? 0 : readSome(into, offset, length);
    }

    @Override
    public final int read() throws IOException {
        byte[] one = new byte[1];
        return readSome(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }
}
