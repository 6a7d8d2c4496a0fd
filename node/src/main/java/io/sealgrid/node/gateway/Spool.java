package io.sealgrid.node.gateway;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.io.ByteSource;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;

/** Keeps a message while it waits: a small one in the heap, and a large one in a temporary file that has no name. */
record Spool(ByteSource bytes, Closeable storage) implements Closeable {
    /** A Winning PoSt has at most 171 KB, so it never depends on a disk. */
    private static final int IN_HEAP_BYTES = 256 << 10;

    static Spool of(InputStream message) throws IOException {
        byte[] start = message.readNBytes(IN_HEAP_BYTES);
        if (start.length < IN_HEAP_BYTES) {
            return new Spool(ByteSource.wrap(start), () -> {});
        }
        // Linux unlinks it at once, so not even SIGKILL leaves it behind.
        FileChannel file =
                FileChannel.open(Files.createTempFile("sealgrid-", ".request"), READ, WRITE, DELETE_ON_CLOSE);
        try {
            OutputStream out = Channels.newOutputStream(file);
            out.write(start);
            message.transferTo(out);
            return new Spool(new Region(file, 0, file.size()), file);
        } catch (IOException | RuntimeException failure) {
            file.close();
            throw failure;
        }
    }

    @Override
    public void close() throws IOException {
        storage.close();
    }

    /** Reads at explicit positions, so that several threads can read at once. */
    private static final class Region extends ByteSource {
        private final FileChannel file;
        private final long from;
        private final long to;

        Region(FileChannel file, long from, long to) {
            this.file = file;
            this.from = from;
            this.to = to;
        }

        @Override
        public ByteSource slice(long offset, long length) {
            return new Region(file, Math.min(to, from + offset), Math.min(to, from + offset + length));
        }

        @Override
        public long size() {
            return to - from;
        }

        @Override
        public InputStream openStream() {
            return new InputStream() {
                private long position = from;

                @Override
                public int read(byte[] into, int offset, int length) throws IOException {
                    if (position == to) {
                        return length == 0 ? 0 : -1;
                    }
                    int read =
                            file.read(ByteBuffer.wrap(into, offset, (int) Math.min(length, to - position)), position);
                    position += Math.max(read, 0);
                    return read;
                }

                @Override
                public int read() throws IOException {
                    byte[] one = new byte[1];
                    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
                }

                @Override
                public long skip(long bytes) {
                    long skipped = Math.clamp(bytes, 0, to - position);
                    position += skipped;
                    return skipped;
                }
            };
        }
    }
}
