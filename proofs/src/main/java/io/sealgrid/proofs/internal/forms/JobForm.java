package io.sealgrid.proofs.internal.forms;

import io.sealgrid.proofs.internal.draft.JobDraft;
import java.io.IOException;
import java.io.InputStream;

/** One way in which a job is written. A new one goes into {@link JobFile}'s list, docs/formats.md and the fuzzer. */
interface JobForm {
    boolean matches(Head head);

    /** Reads the content from its first byte to its last. */
    void read(Head head, InputStream content, JobDraft job) throws IOException;
}
