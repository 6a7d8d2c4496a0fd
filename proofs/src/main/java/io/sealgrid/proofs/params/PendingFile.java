package io.sealgrid.proofs.params;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** A file that gets its name only when it is whole and on the disk. Closing it before that deletes it. */
final class PendingFile implements Closeable {
    private final Path target;
    private final Path draft;
    private final FileChannel channel;

    PendingFile(Path target) throws IOException {
        this.target = target;
        // Not createTempFile, whose permissions would keep the node's user from reading it.
        draft = target.resolveSibling("sealgrid-" + UUID.randomUUID() + ".part");
        channel = FileChannel.open(draft, CREATE_NEW, WRITE);
        draft.toFile().deleteOnExit(); // For Ctrl-C.
    }

    /** Thread-safe. */
    void write(ByteBuffer bytes, long position) throws IOException {
        for (long at = position; bytes.hasRemaining(); ) {
            at += channel.write(bytes, at);
        }
    }

    void publish() throws IOException {
        channel.force(true);
        Files.move(draft, target, ATOMIC_MOVE);
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            Files.deleteIfExists(draft);
        }
    }
}
