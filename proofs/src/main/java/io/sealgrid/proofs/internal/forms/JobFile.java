package io.sealgrid.proofs.internal.forms;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.internal.codec.Place;
import io.sealgrid.proofs.internal.codec.Unpacking;
import io.sealgrid.proofs.internal.draft.JobDraft;
import io.sealgrid.proofs.internal.files.FileFailures;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Opens a job's file, and parses it in whichever form it has. */
public final class JobFile {
    /** The first that matches counts: sector 0's vanilla proof begins like gevulot's tag. */
    private static final List<JobForm> DECODED =
            List.of(new BarePoStVanilla(), new GevulotJob(), new BatchSealerJob(), new VanillaList());

    private static final List<JobForm> FORMS =
            Stream.concat(DECODED.stream(), Stream.of(new Base64Job(DECODED))).toList();

    private JobFile() {}

    /** Messages begin with the file's name. */
    public static <T> T read(Path file, Function<InputStream, T> reading) {
        return Place.at(Quoting.printable(file.toString()), () -> {
            try (InputStream in = open(file)) {
                return reading.apply(in);
            }
        });
    }

    /** Reads the stream to its end into the job, and leaves it open. */
    public static JobDraft parse(InputStream in, JobDraft job) {
        return JobForm.read(FORMS, in, job);
    }

    /** The same where only a sealed sector will do. Whatever else the stream unpacks to takes no memory. */
    public static JobDraft parseSector(InputStream in, JobDraft job) {
        job.request.wanted = false;
        return parse(in, job);
    }

    private static InputStream open(Path file) {
        try {
            if (Files.isDirectory(file)) {
                throw new InvalidInputException("this is a folder, not a job");
            }
            Unpacking.checkSize(Files.size(file));
            return Files.newInputStream(file);
        } catch (IOException e) {
            throw new InvalidInputException(FileFailures.explain(file, e), e);
        }
    }
}
