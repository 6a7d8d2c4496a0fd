package io.sealgrid.proofs.internal.forms;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.internal.codec.BincodeCursor;
import io.sealgrid.proofs.internal.draft.JobDraft;
import io.sealgrid.proofs.internal.vanilla.MerklePath;
import io.sealgrid.proofs.post.PoStProof;
import java.io.IOException;
import java.io.InputStream;

/**
 * One sector's {@code FallbackPoStSectorProof} in bincode, as cuzk-bench's {@code --vanilla} takes it. Without the
 * randomness it is no job, so reading it only says how to make one.
 */
final class BarePoStVanilla implements JobForm {
    /** After the sector's number and comm_r. */
    private static final int SECTORS_AT = Long.BYTES + Fr.BYTES;

    private static final int PATHS_AT = SECTORS_AT + Long.BYTES;
    private static final int WINDOW_PATHS = 10;
    private static final int WINNING_PATHS = 66;

    @Override
    public boolean matches(Head head) {
        long paths = head.int64(PATHS_AT);
        return head.int64(SECTORS_AT) == 1 && (paths == WINDOW_PATHS || paths == WINNING_PATHS);
    }

    @Override
    public void read(Head head, InputStream content, JobDraft job) throws IOException {
        throw refusal(content);
    }

    static InvalidInputException refusal(InputStream vanilla) throws IOException {
        BincodeCursor in = new BincodeCursor(vanilla);
        in.skip(PATHS_AT);
        boolean winning = in.unsigned64() == WINNING_PATHS;
        PoStProof proof = new PoStProof(
                winning ? PoStProof.Version.WINNING : PoStProof.Version.WINDOW_V1_1,
                MerklePath.read(in).sectorSize());
        return new InvalidInputException(
                ("vanilla proofs of a PoSt do not hold its randomness; give both, in base64, as {\"proof_kind\": \"%s\","
                                + " \"registered_proof\": %d, \"randomness\": \"...\", \"vanilla_proofs\": [\"...\"]}")
                        .formatted(winning ? "WINNING_POST" : "WINDOW_POST_PARTITION", proof.number()));
    }
}
