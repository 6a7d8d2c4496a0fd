package io.sealgrid.proofs.input;

import io.sealgrid.proofs.Api;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.internal.draft.SectorCheck;
import io.sealgrid.proofs.internal.forms.JobFile;
import io.sealgrid.proofs.porep.Sector;
import java.io.InputStream;
import java.nio.file.Path;

/**
 * Reads the output of Commit Phase 1 in any form that docs/formats.md lists, told apart by content.
 *
 * <p>It checks all that needs no hashing of labels or paths; the witness solver checks the rest. Every failure is an
 * {@link InvalidInputException} that names the cause and its place.
 */
@Api
public final class SectorReader {
    private SectorReader() {}

    public static Sector read(Path file) {
        return read(file, ReadOptions.none());
    }

    /** Messages begin with the file's name. */
    public static Sector read(Path file, ReadOptions options) {
        return JobFile.read(file, in -> read(in, options));
    }

    public static Sector read(InputStream in) {
        return read(in, ReadOptions.none());
    }

    /** Reads the stream to its end, and leaves it open. */
    public static Sector read(InputStream in, ReadOptions options) {
        return SectorCheck.check(JobFile.parseSector(in, options.newDraft()));
    }
}
