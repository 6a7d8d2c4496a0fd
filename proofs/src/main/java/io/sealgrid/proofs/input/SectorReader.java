package io.sealgrid.proofs.input;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.porep.Sector;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * Reads the output of Commit Phase 1 in any form that docs/formats.md lists, told apart by content.
 *
 * <p>It checks all that needs no hashing of labels or paths; the witness solver checks the rest. Every failure is an
 * {@link InvalidInputException} that names the cause and its place.
 */
public final class SectorReader {
    private SectorReader() {}

    public static Sector read(Path file) {
        return read(file, ReadOptions.none());
    }

    /** Messages begin with the file's name. */
    public static Sector read(Path file, ReadOptions options) {
        return Place.at(Quoting.printable(file.toString()), () -> {
            try (InputStream in = open(file)) {
                return read(in, options);
            }
        });
    }

    public static Sector read(InputStream in) {
        return read(in, ReadOptions.none());
    }

    /** Reads the stream to its end, and leaves it open. */
    public static Sector read(InputStream in, ReadOptions options) {
        Job job = new Job(options);
        try (Peekable content = Unpacking.open(in)) {
            if (content.atEnd()) {
                throw new InvalidInputException("the job is empty");
            } else if (BincodeJob.matches(content)) {
                BincodeJob.read(content, job);
            } else {
                JsonJob.read(content, job);
            }
        } catch (IOException e) {
            throw new InvalidInputException(Place.describe(e), e);
        }
        return SectorCheck.check(job);
    }

    private static InputStream open(Path file) throws IOException {
        try {
            if (Files.isDirectory(file)) {
                throw new InvalidInputException("this is a folder, not a job");
            }
            BoundedStream.checkSize(Files.size(file));
            return Files.newInputStream(file);
        } catch (NoSuchFileException e) {
            throw new InvalidInputException("no such file", e);
        } catch (AccessDeniedException e) {
            throw new InvalidInputException("permission denied", e);
        }
    }
}
