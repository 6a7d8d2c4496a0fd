package io.sealgrid.proofs.internal.forms;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.internal.codec.BincodeCursor;
import io.sealgrid.proofs.internal.codec.Peekable;
import io.sealgrid.proofs.internal.draft.JobDraft;
import io.sealgrid.proofs.internal.vanilla.MerklePath;
import io.sealgrid.proofs.internal.vanilla.Opening;
import io.sealgrid.proofs.internal.vanilla.Opening.Column;
import io.sealgrid.proofs.internal.vanilla.Opening.Columns;
import io.sealgrid.proofs.internal.vanilla.Openings;
import io.sealgrid.proofs.porep.SealProof;
import io.sealgrid.proofs.sector.MinerId;
import io.sealgrid.proofs.sector.Randomness;
import io.sealgrid.proofs.sector.SectorSize;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** gevulot-fil's {@code C2Input::V0} in bincode: the output of Commit Phase 1, the prover id and the sector's number. */
final class BincodeJob {
    private static final String SOURCE = "the file";
    private static final List<SectorSize> SIZES = List.of(SectorSize.values());

    private final BincodeCursor in;

    private BincodeJob(InputStream content) {
        in = new BincodeCursor(content);
    }

    /** The tag of {@code V0}; no text begins so. */
    static boolean matches(Peekable content) throws IOException {
        return content.startsWith(0, 0, 0, 0);
    }

    static void read(InputStream content, JobDraft job) throws IOException {
        new BincodeJob(content).readInto(job);
    }

    private void readInto(JobDraft job) throws IOException {
        in.skip(Integer.BYTES);
        job.proof.state(SOURCE, SealProof.ofNumber(in.unsigned32()));
        Openings openings = job.beginOpenings(SIZES.get(in.tag(SIZES.size())));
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
        job.miner.state(SOURCE, MinerId.fromProverId(in.bytes32()));
        job.sector.state(SOURCE, in.unsigned64());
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
