package io.sealgrid.node.gateway;

import com.google.common.util.concurrent.MoreExecutors;
import io.grpc.Decompressor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.netty.buffer.ByteBuf;
import io.sealgrid.node.internal.intake.Spool;
import io.sealgrid.proofs.InvalidInputException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * The one message of a call while it arrives. The socket's thread hands over its pieces, and a writer puts them in a spool.
 * A piece counts against the call's flow-control window until it is written, so a call never has more than that window in
 * memory, and one that stalls holds no thread.
 */
final class Arrival {
    /** That of Curio's client, and room for the framing of a request that fills it. */
    private static final int MAX_BYTES = (256 << 20) + (1 << 10);

    /** A flag for compression, and the length. */
    private static final int PREFIX_BYTES = 5;

    private static final int PIECE_BYTES = 1 << 16;

    /** What a call's headers say. {@code isSealing} judges a message by its first bytes. */
    record Headers(@Nullable Decompressor decompressor, Predicate<ByteBuffer> isSealing) {}

    private final CompletableFuture<Spool> message = new CompletableFuture<>();
    private final Headers headers;
    private final IntConsumer onConsumed;
    private final Executor writer;
    private final AtomicInteger unwritten = new AtomicInteger();
    private volatile long activeNanos = System.nanoTime();
    private volatile boolean sealing;

    // The socket's thread writes these.
    private final ByteBuffer prefix = ByteBuffer.allocate(PREFIX_BYTES);
    private long received;

    /** Only the writer uses it. */
    private Spool.@Nullable Writer spool;

    /** {@code onConsumed} is told of the bytes that the sender may replace. */
    Arrival(Headers headers, Executor promptWriters, Executor sealingWriters, IntConsumer onConsumed) {
        this.headers = headers;
        this.onConsumed = onConsumed;
        writer = MoreExecutors.newSequentialExecutor(task -> (sealing ? sealingWriters : promptWriters).execute(task));
    }

    /** Completes on a writer's thread. Whoever gets the spool closes it. */
    CompletableFuture<Spool> message() {
        return message;
    }

    boolean isSealing() {
        return sealing;
    }

    /** How long the sender has kept us waiting. */
    Duration silence() {
        return unwritten.get() > 0 ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - activeNanos);
    }

    /** Takes a frame's data on the socket's thread. Returns how many of its bytes are consumed already. */
    int take(ByteBuf data, boolean last) {
        int all = data.readableBytes();
        activeNanos = System.nanoTime();
        boolean hadPrefix = !prefix.hasRemaining();
        while (prefix.hasRemaining() && data.isReadable()) {
            prefix.put(data.readByte());
        }
        int kept = 0;
        if (!prefix.hasRemaining() && length() > MAX_BYTES) {
            fail(tooLarge());
        } else if (!prefix.hasRemaining() && !message.isDone()) {
            kept = (int) Math.min(data.readableBytes(), length() - received);
            if (kept > 0 || (!hadPrefix && length() == 0)) {
                queue(data.readRetainedSlice(kept));
            }
        }
        if (last && (prefix.hasRemaining() || received < length())) {
            fail(new InvalidInputException("the call has no whole request"));
        }
        return all - kept;
    }

    /** Does nothing once the message is whole. */
    void fail(Throwable cause) {
        if (message.completeExceptionally(cause)) {
            writer.execute(this::dropSpool);
        }
    }

    private long length() {
        return Integer.toUnsignedLong(prefix.getInt(1));
    }

    private boolean isCompressed() {
        return prefix.get(0) != 0;
    }

    private void queue(ByteBuf piece) {
        if (received == 0) {
            sealing = !isCompressed() && headers.isSealing().test(piece.nioBuffer());
        }
        int bytes = piece.readableBytes();
        received += bytes;
        boolean whole = received == length();
        unwritten.incrementAndGet();
        writer.execute(() -> {
            try {
                write(piece.nioBuffer(), whole);
            } catch (IOException | RuntimeException failure) {
                fail(failure);
            } finally {
                piece.release();
                activeNanos = System.nanoTime();
                unwritten.decrementAndGet();
                onConsumed.accept(bytes);
            }
        });
    }

    private void write(ByteBuffer piece, boolean whole) throws IOException {
        if (message.isDone()) {
            return;
        }
        if (spool == null) {
            spool = newSpool(length());
        }
        spool.write(piece);
        if (whole) {
            Spool finished = isCompressed() ? decompress(spool.finish()) : spool.finish();
            spool = null;
            if (!message.complete(finished)) {
                finished.close();
            }
        }
    }

    private Spool decompress(Spool compressed) throws IOException {
        try (compressed;
                Spool.Writer plain = newSpool(MAX_BYTES)) {
            Decompressor decompressor = headers.decompressor();
            if (decompressor == null) {
                throw new InvalidInputException("the request is compressed, but the call names no known encoding");
            }
            try (InputStream in = decompressor.decompress(compressed.bytes().openBufferedStream())) {
                long bytes = 0;
                for (byte[] piece = in.readNBytes(PIECE_BYTES); piece.length > 0; piece = in.readNBytes(PIECE_BYTES)) {
                    bytes += piece.length;
                    if (bytes > MAX_BYTES) {
                        throw tooLarge();
                    }
                    plain.write(ByteBuffer.wrap(piece));
                }
            } catch (ZipException | EOFException damaged) {
                throw new InvalidInputException("the request cannot be decompressed: " + damaged.getMessage(), damaged);
            }
            return plain.finish();
        }
    }

    private Spool.Writer newSpool(long mostBytes) {
        return new Spool.Writer(mostBytes, sealing, Path.of(System.getProperty("java.io.tmpdir")));
    }

    private void dropSpool() {
        try {
            if (spool != null) {
                spool.close();
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static StatusRuntimeException tooLarge() {
        return Status.RESOURCE_EXHAUSTED
                .withDescription("the request is larger than the limit of 256 MiB")
                .asRuntimeException();
    }
}
