package io.sealgrid.proofs.input;

import io.sealgrid.proofs.Api;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.aggregate.SealBatch;
import io.sealgrid.proofs.internal.forms.JobFile;
import io.sealgrid.proofs.internal.forms.JsonBatch;
import java.io.InputStream;
import java.nio.file.Path;

/**
 * Reads a batch of sectors in the form that docs/aggregation.md describes: Lotus' own JSON, with or without the proofs.
 * Every failure is an {@link InvalidInputException} that names the cause and its place.
 */
@Api
public final class BatchReader {
    private BatchReader() {}

    /** Messages begin with the file's name. */
    public static SealBatch read(Path file) {
        return JobFile.read(file, BatchReader::read);
    }

    /** Reads the stream to its end, and leaves it open. */
    public static SealBatch read(InputStream in) {
        return JsonBatch.read(in);
    }
}
