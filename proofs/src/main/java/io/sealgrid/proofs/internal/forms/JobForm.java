package io.sealgrid.proofs.internal.forms;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.internal.codec.Place;
import io.sealgrid.proofs.internal.codec.Unpacking;
import io.sealgrid.proofs.internal.draft.JobDraft;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** One way in which a job is written. A new one goes into {@link JobFile}'s list, docs/formats.md and the fuzzer. */
interface JobForm {
    boolean matches(Head head);

    /** Reads the content from its first byte to its last. */
    void read(Head head, InputStream content, JobDraft job) throws IOException;

    /** Unpacks the stream and reads it in the first of the forms that matches, or else as a JSON object. */
    static JobDraft read(List<JobForm> forms, InputStream in, JobDraft job) {
        try (InputStream content = Unpacking.open(in)) {
            Head head = new Head(content);
            if (head.isEmpty()) {
                throw new InvalidInputException("the job is empty");
            }
            Optional<JobForm> form =
                    forms.stream().filter(known -> known.matches(head)).findFirst();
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
}
