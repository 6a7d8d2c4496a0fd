package io.sealgrid.proofs.internal.derived;

import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.internal.files.FileFailures;
import io.sealgrid.proofs.internal.files.Links;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;

/** A derived key's file cannot be read or written, or is damaged, stale or foreign. Its source is not at fault. */
public final class UnusableKeyException extends UncheckedIOException {
    private static final long serialVersionUID = 1L;

    interface FileWork<T> {
        T run() throws IOException;
    }

    private UnusableKeyException(String message, IOException cause) {
        super(Quoting.printable(message), cause);
    }

    /** Puts the file's name to any failure. */
    static <T> T naming(String verb, Path file, FileWork<T> work) {
        try {
            return work.run();
        } catch (IOException failure) {
            if (Thread.currentThread().isInterrupted()) {
                throw new CancellationException("interrupted");
            }
            String reason = switch (failure) {
                case NoSuchFileException _
                when Links.isAbsent(file) -> "it is missing; make it with sealgrid params derive";
                // A folder above it, or its part, may be the one at fault.
                case FileSystemException _ -> FileFailures.within(file, failure);
                default -> FileFailures.remedy(failure).orElse(String.valueOf(failure.getMessage()));
            };
            throw new UnusableKeyException("cannot %s the derived key %s: %s".formatted(verb, file, reason), failure);
        }
    }
}
