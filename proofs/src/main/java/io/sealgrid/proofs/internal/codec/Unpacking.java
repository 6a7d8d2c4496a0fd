package io.sealgrid.proofs.internal.codec;

import static io.sealgrid.proofs.internal.codec.Peekable.ANY;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import org.tukaani.xz.XZInputStream;

/** Takes off one layer of gzip, xz or zstd, if there is one. */
public final class Unpacking extends BlockStream {
    private static final int GZIP_BUFFER_BYTES = 1 << 16;
    private static final String ZSTD_CUT_SHORT = "Truncated source";

    private final String format;
    private final InputStream decoder;
    private final InputStream content;

    private Unpacking(String format, Step<InputStream> opening) {
        this.format = format;
        try {
            decoder = opening.run();
        } catch (IOException e) {
            throw failure(format, e);
        }
        content = new BoundedStream(decoder);
    }

    /** Closing the result frees the decoder and leaves the source open. */
    public static Peekable open(InputStream source) throws IOException {
        Peekable in = new Peekable(new BoundedStream(source));
        if (in.startsWith(0x1f, 0x8b)) {
            return new Peekable(new Unpacking("gzip", () -> new GZIPInputStream(in, GZIP_BUFFER_BYTES)));
        }
        if (in.startsWith(0xfd, '7', 'z', 'X', 'Z', 0)) {
            return new Peekable(new Unpacking("xz", () -> new XZInputStream(in, Limits.XZ_MEMORY_KIB)));
        }
        // pzstd begins with a skippable frame.
        if (in.startsWith(0x28, 0xb5, 0x2f, 0xfd) || in.startsWith(ANY, 0x2a, 0x4d, 0x18)) {
            return new Peekable(new Unpacking("zstd", () -> new ZstdInputStreamNoFinalizer(in)));
        }
        return in;
    }

    @Override
    int readSome(byte[] into, int offset, int length) {
        try {
            return content.read(into, offset, length);
        } catch (IOException e) {
            throw failure(format, e);
        }
    }

    @Override
    public void close() throws IOException {
        decoder.close();
    }

    private static InvalidInputException failure(String format, IOException cause) {
        String message = String.valueOf(cause.getMessage());
        String reason = cause instanceof EOFException || message.equals(ZSTD_CUT_SHORT) ? "it is cut short" : message;
        return new InvalidInputException(
                "the %s data cannot be decompressed: %s".formatted(format, Quoting.printable(reason)), cause);
    }
}
