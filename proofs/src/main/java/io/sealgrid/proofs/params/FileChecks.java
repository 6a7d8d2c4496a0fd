package io.sealgrid.proofs.params;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.internal.files.FileFailures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.CancellationException;

/**
 * The checks that every parameter file gets, and the words in which one is refused.
 *
 * @param purpose what the file is for, such as a circuit's name
 */
record FileChecks(String purpose) {
    interface FileWork<T> {
        T run() throws IOException;
    }

    static long sizeOf(Path file) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        if (!attributes.isRegularFile()) {
            throw new InvalidInputException("it is not a regular file; move it away");
        }
        return attributes.size();
    }

    static void requireOfficial(String digest, OfficialFiles.Entry entry) {
        if (!digest.equals(entry.digest())) {
            throw new InvalidInputException(
                    "its digest is %s, not the official %s; fetch it again (sealgrid params fetch; CID %s), or allow test parameters (--test-params)"
                            .formatted(digest, entry.digest(), entry.cid()));
        }
    }

    <T> T on(Path file, FileWork<T> work) {
        try {
            return work.run();
        } catch (InvalidInputException | IOException e) {
            if (Thread.currentThread().isInterrupted()) {
                throw new CancellationException("interrupted");
            }
            InvalidInputException named = refusal(
                    file,
                    switch (e) {
                        case IOException failure
                        when FileFailures.isAbsence(file, failure) ->
                            "it is missing; fetch it (sealgrid params fetch), or name another folder";
                        case IOException failure -> FileFailures.explain(file, failure);
                        default -> String.valueOf(e.getMessage());
                    });
            named.initCause(e);
            throw named;
        }
    }

    InvalidInputException refusal(Path file, String reason) {
        return new InvalidInputException(
                Quoting.printable("cannot use %s for %s: %s".formatted(file, purpose, reason)));
    }
}
