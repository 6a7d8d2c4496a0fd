package io.sealgrid.node.internal.state;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.internal.files.FileFailures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The folder of {@code --state}. One process has it at a time, and the kernel frees it however that process ends. */
public final class StateFolder implements AutoCloseable {
    /** Closing any channel to a file drops the process's lock on it, so a second opening must not get that far. */
    private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

    private final Path folder;
    private final FileChannel lock;

    private StateFolder(Path folder, FileChannel lock) {
        this.folder = folder;
        this.lock = lock;
    }

    /**
     * Makes the folder if need be, for its owner alone, and locks it. It writes no data, so it works on a full disk.
     *
     * @throws InvalidInputException if it is in use, or cannot be written to
     */
    public static StateFolder open(Path given) {
        try {
            if (!Files.isDirectory(given)) {
                Files.createDirectories(
                        given, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            }
            Path folder = given.toRealPath();
            if (!OPEN.add(folder)) {
                throw inUse(given);
            }
            try {
                return new StateFolder(folder, lock(given));
            } catch (IOException | RuntimeException failure) {
                OPEN.remove(folder);
                throw failure;
            }
        } catch (IOException failure) {
            throw new InvalidInputException(
                    "cannot use the state folder %s: %s".formatted(given, FileFailures.within(given, failure)),
                    failure);
        }
    }

    /** The absolute path of a file or folder in it. */
    public Path resolve(String name) {
        return folder.resolve(name);
    }

    @Override
    public synchronized void close() {
        if (lock.isOpen()) {
            try {
                lock.close();
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            } finally {
                OPEN.remove(folder);
            }
        }
    }

    private static FileChannel lock(Path folder) throws IOException {
        FileChannel channel = FileChannel.open(folder.resolve("lock"), CREATE, WRITE);
        boolean locked = false;
        try {
            locked = channel.tryLock() != null;
        } finally {
            if (!locked) {
                channel.close();
            }
        }
        if (!locked) {
            throw inUse(folder);
        }
        return channel;
    }

    private static InvalidInputException inUse(Path folder) {
        return new InvalidInputException(
                "another process uses the state folder %s; each needs one of its own".formatted(folder));
    }
}
