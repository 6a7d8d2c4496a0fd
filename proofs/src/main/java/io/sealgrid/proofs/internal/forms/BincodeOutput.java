package io.sealgrid.proofs.internal.forms;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.internal.codec.BincodeCursor;
import io.sealgrid.proofs.internal.draft.JobDraft;
import io.sealgrid.proofs.internal.vanilla.MerklePath;
import io.sealgrid.proofs.internal.vanilla.Opening;
import io.sealgrid.proofs.internal.vanilla.Opening.Column;
import io.sealgrid.proofs.internal.vanilla.Opening.Columns;
import io.sealgrid.proofs.internal.vanilla.Openings;
import io.sealgrid.proofs.sector.Randomness;
import io.sealgrid.proofs.sector.SectorSize;
import java.io.IOException;

/** rust-fil-proofs' {@code SealCommitPhase1Output} in bincode, which names neither its seal proof nor its size. */
final class BincodeOutput {
    static final String SOURCE = "the file";

    private final BincodeCursor in;

    BincodeOutput(BincodeCursor in) {
        this.in = in;
    }

    void read(SectorSize size, JobDraft job) throws IOException {
        Openings openings = job.beginOpenings(size);
        for (long partitions = in.unsigned64(); partitions != 0; partitions--) {
            openings.beginPartition();
            for (long challenges = in.unsigned64(); challenges != 0; challenges--) {
                openings.add(this::opening);
            }
        }
        job.commR.state(SOURCE, in.element());
        job.commD.state(SOURCE, in.element());
        job.replicaId.state(SOURCE, in.element());
        job.seed.state(SOURCE, Randomness.of(in.bytes32()));
        job.ticket.state(SOURCE, Randomness.of(in.bytes32()));
    }

    void requireEnd() throws IOException {
        in.requireEnd("is past the end of the job: a file holds one job");
    }

    private Opening opening() throws IOException {
        Opening opening = new Opening(
                MerklePath.read(in),
                MerklePath.read(in),
                new Columns(column(), in.list(this::column), in.list(this::column)));
        // A labelling proof for each layer and the encoding proof repeat what the columns hold.
        for (int proofs = in.length() + 1; proofs > 0; proofs--) {
            in.skip((long) in.length() * Fr.BYTES + Integer.BYTES + Long.BYTES);
        }
        return opening;
    }

    private Column column() throws IOException {
        return new Column(in.unsigned32(), in.list(in::element), MerklePath.read(in));
    }
}
