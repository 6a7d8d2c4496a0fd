package io.sealgrid.proofs.internal.codec;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.field.Fr;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * Typed reads from bincode. Fields follow each other without names, little-endian; a variant begins with a 32-bit tag and
 * a list with a 64-bit length.
 */
public final class BincodeCursor {
    private final InputStream in;
    private final ByteBuffer last = ByteBuffer.allocate(Fr.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private long position;

    public BincodeCursor(InputStream in) {
        this.in = in;
    }

    public <T> List<T> list(Step<T> item) throws IOException {
        return items(length(), item);
    }

    /** A list whose length is known, such as 10 "paths". */
    public <T> List<T> list(int expected, String things, Step<T> item) throws IOException {
        requireLength(expected, things);
        return items(expected, item);
    }

    public void requireLength(int expected, String things) throws IOException {
        long length = unsigned64();
        if (length != expected) {
            throw new InvalidInputException(
                    "it has %s %s, not %d".formatted(Long.toUnsignedString(length), things, expected));
        }
    }

    public int length() throws IOException {
        long length = unsigned64();
        if (length < 0 || length > Limits.LIST_ITEMS) {
            throw problem(Long.BYTES, "begins a list of %s items".formatted(Long.toUnsignedString(length)));
        }
        return (int) length;
    }

    public int tag(int variants) throws IOException {
        long tag = unsigned32();
        if (tag >= variants) {
            throw problem(Integer.BYTES, "names the unknown variant " + tag);
        }
        return (int) tag;
    }

    public long unsigned32() throws IOException {
        return Integer.toUnsignedLong(next(Integer.BYTES).getInt(0));
    }

    public long unsigned64() throws IOException {
        return next(Long.BYTES).getLong(0);
    }

    public Fr element() throws IOException {
        byte[] bytes = next(Fr.BYTES).array();
        if (!Fr.isCanonical(bytes, 0)) {
            throw problem(Fr.BYTES, "does not begin a field element");
        }
        return Fr.fromBytes(bytes, 0);
    }

    public byte[] bytes32() throws IOException {
        return next(Fr.BYTES).array().clone();
    }

    public void skip(long bytes) throws IOException {
        in.skipNBytes(bytes);
        position += bytes;
    }

    /** The complaint follows "byte 7 of the bincode". */
    public void requireEnd(String complaint) throws IOException {
        if (in.read() >= 0) {
            throw problem(0, complaint);
        }
    }

    private static <T> List<T> items(int count, Step<T> item) throws IOException {
        List<T> items = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            items.add(item.run());
        }
        return items;
    }

    private ByteBuffer next(int bytes) throws IOException {
        if (in.readNBytes(last.array(), 0, bytes) < bytes) {
            throw new EOFException();
        }
        position += bytes;
        return last;
    }

    private InvalidInputException problem(int bytesBack, String predicate) {
        return new InvalidInputException("byte %d of the bincode %s".formatted(position - bytesBack, predicate));
    }
}
