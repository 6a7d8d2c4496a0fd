package io.sealgrid.proofs.input;

import io.sealgrid.proofs.Api;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.internal.draft.JobDraft;
import io.sealgrid.proofs.internal.draft.SectorCheck;
import io.sealgrid.proofs.internal.forms.JobFile;
import io.sealgrid.proofs.job.ProofJob;
import java.io.InputStream;
import java.nio.file.Path;

/**
 * Reads a job of any kind, in any form that docs/formats.md lists: what {@link SectorReader} reads, or a
 * {@link ProofRequest} in JSON. Every failure is an {@link InvalidInputException} that names the cause and its place.
 */
@Api
public final class JobReader {
    private JobReader() {}

    public static ProofJob read(Path file) {
        return read(file, ReadOptions.none());
    }

    /** Messages begin with the file's name. */
    public static ProofJob read(Path file, ReadOptions options) {
        return JobFile.read(file, in -> read(in, options));
    }

    public static ProofJob read(InputStream in) {
        return read(in, ReadOptions.none());
    }

    /** Reads the stream to its end, and leaves it open. */
    public static ProofJob read(InputStream in, ReadOptions options) {
        JobDraft job = JobFile.parse(in, options.newDraft());
        return job.request.isPresent() && !job.hasOpenings()
                ? ProofRequest.of(job).read()
                : SectorCheck.check(job);
    }
}
