package io.sealgrid.proofs.internal.forms;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.internal.codec.Place;
import io.sealgrid.proofs.internal.codec.Unpacking;
import io.sealgrid.proofs.internal.draft.JobDraft;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Opens a job's file, and parses it in whichever form it has. */
public final class JobFile {
    private static final List<JobForm> FORMS = List.of(new GevulotJob());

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
        try (InputStream content = Unpacking.open(in)) {
            Head head = new Head(content);
            if (head.isEmpty()) {
                throw new InvalidInputException("the job is empty");
            }
            Optional<JobForm> form =
                    FORMS.stream().filter(known -> known.matches(head)).findFirst();
            if (form.isPresent()) {
                form.get().read(head, content, job);
            } else {
                JsonJob.read(head, content, job);
            }
        } catch (IOException e) {
            throw new InvalidInputException(Place.describe(e), e);
        }
        return job;
    }

    private static InputStream open(Path file) throws IOException {
        try {
            if (Files.isDirectory(file)) {
                throw new InvalidInputException("this is a folder, not a job");
            }
            Unpacking.checkSize(Files.size(file));
            return Files.newInputStream(file);
        } catch (NoSuchFileException e) {
            throw new InvalidInputException("no such file", e);
        } catch (AccessDeniedException e) {
            throw new InvalidInputException("permission denied", e);
        }
    }
}
