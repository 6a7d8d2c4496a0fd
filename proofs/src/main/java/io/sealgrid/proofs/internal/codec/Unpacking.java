package io.sealgrid.proofs.internal.codec;

import static org.apache.commons.compress.compressors.CompressorStreamFactory.GZIP;
import static org.apache.commons.compress.compressors.CompressorStreamFactory.XZ;
import static org.apache.commons.compress.compressors.CompressorStreamFactory.ZSTANDARD;

import com.google.common.base.Throwables;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** Takes off one layer of gzip, xz or zstd, if there is one, and keeps both sides of it within {@link Limits#BYTES}. */
public final class Unpacking {
    private static final Map<String, String> FORMATS = Map.of(GZIP, "gzip", XZ, "xz", ZSTANDARD, "zstd");
    private static final CompressorStreamFactory DECODERS = new CompressorStreamFactory(true, Limits.XZ_MEMORY_KIB);
    private static final int BUFFER_BYTES = 1 << 16;

    private Unpacking() {}

    /** The result supports {@code mark}. Closing it frees the decoder and leaves the source open. */
    public static InputStream open(InputStream source) throws IOException {
        InputStream in = bounded(CloseShieldInputStream.wrap(source));
        String format = formatOf(in);
        String name = FORMATS.get(format);
        if (name == null) {
            return in;
        }
        try {
            return bounded(new ProxyInputStream(DECODERS.createCompressorInputStream(format, in)) {
                @Override
                protected void handleIOException(IOException e) {
                    throw failure(name, e);
                }
            });
        } catch (CompressorException e) {
            throw failure(name, e);
        }
    }

    public static void checkSize(long bytes) {
        if (bytes > Limits.BYTES) {
            throw new InvalidInputException(
                    "the job is larger than the limit of %d GiB, compressed or not".formatted(Limits.BYTES >> 30));
        }
    }

    private static String formatOf(InputStream in) throws IOException {
        try {
            return CompressorStreamFactory.detect(in);
        } catch (CompressorException plain) {
            if (plain.getCause() instanceof IOException unreadable) {
                throw unreadable;
            }
            return "";
        }
    }

    private static InputStream bounded(InputStream in) throws IOException {
        return new BufferedInputStream(
                BoundedInputStream.builder()
                        .setInputStream(in)
                        .setMaxCount(Limits.BYTES + 1)
                        .setOnMaxCount((_, count) -> checkSize(count))
                        .get(),
                BUFFER_BYTES);
    }

    private static InvalidInputException failure(String format, IOException failure) {
        Throwable cause = Throwables.getRootCause(failure);
        String message = String.valueOf(cause.getMessage());
        boolean cutShort = cause instanceof EOFException || message.startsWith("Truncated");
        return new InvalidInputException(
                "the %s data cannot be decompressed: %s"
                        .formatted(format, cutShort ? "it is cut short" : Quoting.printable(message)),
                failure);
    }
}
