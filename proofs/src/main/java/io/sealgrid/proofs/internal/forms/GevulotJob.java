package io.sealgrid.proofs.internal.forms;

import static io.sealgrid.proofs.internal.forms.BincodeOutput.SOURCE;

import io.sealgrid.proofs.internal.codec.BincodeCursor;
import io.sealgrid.proofs.internal.draft.JobDraft;
import io.sealgrid.proofs.porep.SealProof;
import io.sealgrid.proofs.sector.MinerId;
import io.sealgrid.proofs.sector.SectorSize;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** gevulot-fil's {@code C2Input::V0} in bincode: the output of Commit Phase 1, the prover id and the sector's number. */
final class GevulotJob implements JobForm {
    private static final List<SectorSize> SIZES = List.of(SectorSize.values());

    /** The tag of {@code V0}; no text begins so. */
    @Override
    public boolean matches(Head head) {
        return head.int32(0) == 0;
    }

    @Override
    public void read(Head head, InputStream content, JobDraft job) throws IOException {
        BincodeCursor in = new BincodeCursor(content);
        BincodeOutput output = new BincodeOutput(in);
        in.skip(Integer.BYTES);
        job.proof.state(SOURCE, SealProof.ofNumber(in.unsigned32()));
        output.read(SIZES.get(in.tag(SIZES.size())), job);
        job.miner.state(SOURCE, MinerId.fromProverId(in.bytes32()));
        job.sector.state(SOURCE, in.unsigned64());
        output.requireEnd();
    }
}
