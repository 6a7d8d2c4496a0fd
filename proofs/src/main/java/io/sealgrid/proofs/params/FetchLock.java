package io.sealgrid.proofs.params;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;

/** Lets one process at a time download into a folder. It is go-paramfetch's lock, so Lotus respects it too. */
final class FetchLock implements Closeable {
    /** A POSIX lock belongs to the process, and so keeps no other thread out. */
    private static final ReentrantLock IN_PROCESS = new ReentrantLock();

    private final Path file;
    private final FileChannel channel;

    private FetchLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    static FetchLock acquire(Path folder, Runnable onWait) throws IOException, InterruptedException {
        Path file = folder.resolve("fetch.lock");
        IN_PROCESS.lockInterruptibly();
        try {
            while (true) {
                Optional<Object> before = identity(file);
                FileChannel channel = open(file);
                try {
                    if (channel.tryLock() == null) {
                        onWait.run();
                        channel.lock();
                    }
                    // A holder deletes the file as it lets go, and a lock on a deleted file keeps nobody out.
                    if (before.isPresent() && before.equals(identity(file))) {
                        return new FetchLock(file, channel);
                    }
                } catch (IOException | RuntimeException failure) {
                    channel.close();
                    throw failure;
                }
                channel.close();
            }
        } catch (IOException | RuntimeException failure) {
            IN_PROCESS.unlock();
            throw failure;
        }
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            Files.deleteIfExists(file);
        } finally {
            IN_PROCESS.unlock();
        }
    }

    private static FileChannel open(Path file) throws IOException {
        try {
            return FileChannel.open(file, CREATE, WRITE);
        } catch (AccessDeniedException denied) {
            if (!Files.exists(file)) {
                throw denied;
            }
            throw new FileSystemException(
                    file.toString(),
                    null,
                    "it is the lock of the user %s; wait for their download, or remove it if none is running"
                            .formatted(Files.getOwner(file).getName()));
        }
    }

    private static Optional<Object> identity(Path file) throws IOException {
        try {
            return Optional.of(
                    Files.readAttributes(file, BasicFileAttributes.class).fileKey());
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        }
    }
}
