package io.sealgrid.node.internal.lotus;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import com.google.common.collect.Lists;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A request's bytes: in their file, or outside the heap while the disk does not take them. Thread-safe. */
final class CallBody implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CallBody.class);
    private static final int PIECE_BYTES = 128 << 10;

    private final CallFolder folder;
    private final UUID id;
    private final Arena arena = Arena.ofShared();
    private final List<MemorySegment> pieces = new ArrayList<>();
    private volatile boolean onDisk = true;
    private volatile boolean closed;

    /** For one that is on disk. */
    CallBody(CallFolder folder, UUID id) {
        this.folder = folder;
        this.id = id;
    }

    /** Reads the stream to its end. A disk that takes no more is no failure. */
    static CallBody receive(InputStream in, CallFolder folder, UUID id) throws IOException {
        return receive(in, folder, id, () -> Files.newOutputStream(folder.part(id)));
    }

    interface PartFile {
        OutputStream open() throws IOException;
    }

    static CallBody receive(InputStream in, CallFolder folder, UUID id, PartFile part) throws IOException {
        CallBody body = new CallBody(folder, id);
        try {
            body.fill(in, part);
            return body;
        } catch (IOException | RuntimeException failure) {
            body.close();
            throw failure;
        } finally {
            CallFolder.discard(folder.part(id));
        }
    }

    ByteSource bytes() {
        return onDisk
                ? MoreFiles.asByteSource(folder.request(id))
                : ByteSource.concat(Lists.transform(pieces, piece -> ByteSource.wrap(piece.toArray(JAVA_BYTE))));
    }

    long size() {
        return onDisk
                ? folder.request(id).toFile().length()
                : pieces.stream().mapToLong(MemorySegment::byteSize).sum();
    }

    /** Whether the end of this process would lose something. */
    boolean isOnlyInMemory() {
        return !onDisk && !closed;
    }

    /** The memory is kept until the end, since a reader may be using it. */
    synchronized void saveIfPossible() {
        if (isOnlyInMemory() && folder.hasRoomFor(size())) {
            try {
                folder.write(folder.request(id), bytes());
                onDisk = true;
                LOG.info("call {} is on disk now", id);
            } catch (IOException still) {
                LOG.debug("call {} stays in memory", id, still);
            }
        }
    }

    /** Frees the memory, and leaves the file. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            arena.close();
        }
    }

    private void fill(InputStream in, PartFile part) throws IOException {
        byte[] buffer = new byte[PIECE_BYTES];
        long written = 0;
        int unwritten = 0;
        boolean reading = false;
        try {
            try (OutputStream file = part.open()) {
                do {
                    reading = true;
                    unwritten = in.readNBytes(buffer, 0, buffer.length);
                    reading = false;
                    file.write(buffer, 0, unwritten);
                    written += unwritten;
                } while (unwritten > 0);
            }
            folder.commit(folder.part(id), folder.request(id));
        } catch (IOException failure) {
            if (reading) {
                throw failure;
            }
            LOG.warn(
                    "cannot write to {}: {}; call {} is kept in memory meanwhile", folder, folder.explain(failure), id);
            onDisk = false;
            if (written > 0) {
                Path begun = Files.exists(folder.part(id)) ? folder.part(id) : folder.request(id);
                try (InputStream back =
                        MoreFiles.asByteSource(begun).slice(0, written).openStream()) {
                    keep(back);
                }
            }
            keep(ByteSource.wrap(buffer).slice(0, unwritten).openStream());
            keep(in);
        }
    }

    private void keep(InputStream in) throws IOException {
        for (byte[] piece = in.readNBytes(PIECE_BYTES); piece.length > 0; piece = in.readNBytes(PIECE_BYTES)) {
            pieces.add(arena.allocateFrom(JAVA_BYTE, piece));
        }
    }
}
