package io.sealgrid.node.internal.intake;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.io.ByteSource;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Keeps a message while it waits: a small one in the heap, and a large one in a temporary file that has no name. */
public record Spool(ByteSource bytes, Closeable storage) implements Closeable {
    /** A Winning PoSt has at most 171 KB, so it never depends on a disk. */
    private static final int IN_HEAP_BYTES = 256 << 10;

    /** Twenty partitions of a Window PoSt. */
    private static final long RESERVE_BYTES = 1L << 30;

    private static final int BYTES_BETWEEN_CHECKS = 1 << 20;

    /** Takes a message piece by piece. Closing it drops a message that has not been finished. Not thread-safe. */
    public static final class Writer implements Closeable {
        private final ByteArrayOutputStream heap = new ByteArrayOutputStream();
        private final WritableByteChannel heapChannel = Channels.newChannel(heap);
        private final boolean small;
        private final boolean leavesReserve;
        private final Path folder;
        private @Nullable FileChannel file;
        private long unchecked = BYTES_BETWEEN_CHECKS;

        /** One that leaves a reserve fails before the folder is full, so that there is still room for PoSt. */
        public Writer(long mostBytes, boolean leavesReserve, Path folder) {
            this.small = mostBytes <= IN_HEAP_BYTES;
            this.leavesReserve = leavesReserve;
            this.folder = folder;
        }

        public void write(ByteBuffer piece) throws IOException {
            WritableByteChannel target = small ? heapChannel : fileWithRoom(piece.remaining());
            while (piece.hasRemaining()) {
                target.write(piece);
            }
        }

        public Spool finish() throws IOException {
            FileChannel full = file;
            Spool spool = full == null
                    ? new Spool(ByteSource.wrap(heap.toByteArray()), () -> {})
                    : new Spool(new Region(full, 0, full.size()), full);
            file = null;
            return spool;
        }

        @Override
        public void close() throws IOException {
            if (file != null) {
                file.close();
            }
        }

        private FileChannel fileWithRoom(int bytes) throws IOException {
            unchecked += bytes;
            if (leavesReserve && unchecked >= BYTES_BETWEEN_CHECKS) {
                unchecked = 0;
                File disk = folder.toFile();
                if (disk.getUsableSpace() < Math.min(RESERVE_BYTES, disk.getTotalSpace() / 4)) {
                    throw new IOException(
                            "the space that is left is kept for PoSt; free some, or choose another java.io.tmpdir");
                }
            }
            if (file == null) {
                // Linux unlinks it at once, so not even SIGKILL leaves it behind.
                file = FileChannel.open(
                        Files.createTempFile(folder, "sealgrid-", ".request"), READ, WRITE, DELETE_ON_CLOSE);
            }
            return file;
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
