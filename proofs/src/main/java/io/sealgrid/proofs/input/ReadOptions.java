package io.sealgrid.proofs.input;

import io.sealgrid.proofs.Api;
import io.sealgrid.proofs.internal.draft.JobDraft;
import io.sealgrid.proofs.sector.MinerId;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What the caller knows of a job that its file may not say. A file that says otherwise is refused.
 *
 * @param miner without one here or in the file, the miner is {@link MinerId#DEFAULT}
 * @param sector the sector's number, unsigned; a bare Commit Phase 1 output needs it
 */
@Api
public record ReadOptions(Optional<MinerId> miner, OptionalLong sector) {
    public static ReadOptions none() {
        return new ReadOptions(Optional.empty(), OptionalLong.empty());
    }

    public ReadOptions withMiner(MinerId miner) {
        return new ReadOptions(Optional.of(miner), sector);
    }

    public ReadOptions withSector(long sector) {
        return new ReadOptions(miner, OptionalLong.of(sector));
    }

    /** A draft that holds only what these options say. */
    JobDraft newDraft() {
        JobDraft job = new JobDraft();
        miner.ifPresent(given -> job.miner.state("the option --miner", given));
        sector.ifPresent(given -> job.sector.state("the option --sector", given));
        return job;
    }
}
