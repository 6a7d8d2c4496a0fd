package io.sealgrid.proofs.internal.derived;

import io.sealgrid.proofs.host.Workers;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.function.LongConsumer;
import java.util.zip.CRC32C;

/**
 * Moves a stretch of a file on all processors. Each call returns the stretch's checksum: the CRC-32C of the
 * little-endian CRC-32Cs of its chunks.
 */
final class Chunks {
    /** Part of the format. */
    private static final long CHUNK_BYTES = 16 << 20;

    /** What is read is still in the cache when it is summed. */
    private static final long PIECE_BYTES = 512 << 10;

    private interface Transfer {
        /** Moves the bytes at this offset, and returns them. {@code spare} has their size. */
        MemorySegment run(long offset, MemorySegment spare) throws IOException;
    }

    private Chunks() {}

    static int read(FileChannel file, long position, MemorySegment target, LongConsumer bytesDone) throws IOException {
        return transfer(target.byteSize(), bytesDone, (offset, spare) -> {
            MemorySegment piece = target.asSlice(offset, spare.byteSize());
            readFully(file, piece.asByteBuffer(), position + offset);
            return piece;
        });
    }

    static int write(FileChannel file, long position, MemorySegment source) throws IOException {
        return transfer(source.byteSize(), _ -> {}, (offset, spare) -> {
            MemorySegment piece = source.asSlice(offset, spare.byteSize());
            writeFully(file, piece.asByteBuffer(), position + offset);
            return piece;
        });
    }

    /** Keeps nothing of what it reads. */
    static int scan(FileChannel file, long position, long bytes, LongConsumer bytesDone) throws IOException {
        return transfer(bytes, bytesDone, (offset, spare) -> {
            readFully(file, spare.asByteBuffer(), position + offset);
            return spare;
        });
    }

    static void readFully(FileChannel file, ByteBuffer buffer, long position) throws IOException {
        while (buffer.hasRemaining()) {
            if (file.read(buffer, position + buffer.position()) < 0) {
                throw new EOFException("it is cut short");
            }
        }
    }

    static void writeFully(FileChannel file, ByteBuffer buffer, long position) throws IOException {
        while (buffer.hasRemaining()) {
            file.write(buffer, position + buffer.position());
        }
    }

    private static int transfer(long bytes, LongConsumer bytesDone, Transfer transfer) throws IOException {
        ByteBuffer checksums = ByteBuffer.allocate(Math.toIntExact(Math.ceilDiv(bytes, CHUNK_BYTES) * Integer.BYTES))
                .order(ByteOrder.LITTLE_ENDIAN);
        try {
            Workers.all().forRanges(bytes, CHUNK_BYTES, (from, to) -> {
                checksums.putInt((int) (from / CHUNK_BYTES) * Integer.BYTES, transferChunk(from, to, transfer));
                bytesDone.accept(to - from);
            });
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
        CRC32C checksum = new CRC32C();
        checksum.update(checksums);
        return (int) checksum.getValue();
    }

    private static int transferChunk(long from, long to, Transfer transfer) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment spare = arena.allocate(PIECE_BYTES);
            CRC32C checksum = new CRC32C();
            for (long offset = from; offset < to; offset += PIECE_BYTES) {
                checksum.update(transfer.run(offset, spare.asSlice(0, Math.min(PIECE_BYTES, to - offset)))
                        .asByteBuffer());
            }
            return (int) checksum.getValue();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
