package io.sealgrid.proofs.internal.codec;

import io.sealgrid.proofs.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;

/** Refuses a stream that runs past {@link Limits#BYTES}. Closing it leaves the source open. */
public final class BoundedStream extends BlockStream {
    private final InputStream source;
    private long count;

    public BoundedStream(InputStream source) {
        this.source = source;
    }

    public static void checkSize(long bytes) {
        if (bytes > Limits.BYTES) {
            throw new InvalidInputException(
                    "the job is larger than the limit of %d GiB, compressed or not".formatted(Limits.BYTES >> 30));
        }
    }

    @Override
    int readSome(byte[] into, int offset, int length) throws IOException {
        int read = source.read(into, offset, length);
        count += Math.max(read, 0);
        checkSize(count);
        return read;
    }
}
