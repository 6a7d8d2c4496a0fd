package io.sealgrid.proofs.internal.draft;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.internal.vanilla.Openings;
import io.sealgrid.proofs.porep.SealProof;
import io.sealgrid.proofs.porep.SealStatement;
import io.sealgrid.proofs.sector.MinerId;
import io.sealgrid.proofs.sector.Randomness;
import io.sealgrid.proofs.sector.SectorSize;
import org.jspecify.annotations.Nullable;

/** What the caller and the file have said so far, whatever the file's form. */
public final class JobDraft {
    public final AgreedValue<MinerId> miner = new AgreedValue<>("miner");
    public final AgreedValue<Long> sector = new AgreedValue<>("sector number", Long::toUnsignedString);
    public final AgreedValue<Long> sectorBytes = new AgreedValue<>("sector size", Long::toUnsignedString);
    public final AgreedValue<SealProof> proof = new AgreedValue<>("registered_proof");
    public final AgreedValue<Fr> commR = new AgreedValue<>("comm_r");
    public final AgreedValue<Fr> commD = new AgreedValue<>("comm_d");
    public final AgreedValue<Fr> replicaId = new AgreedValue<>("replica_id");
    public final AgreedValue<Randomness> seed = new AgreedValue<>("seed");
    public final AgreedValue<Randomness> ticket = new AgreedValue<>("ticket");

    public final RequestDraft request = new RequestDraft();

    private @Nullable Openings openings;

    /** What the draft says, were it of this seal proof. */
    public SealStatement statement(SealProof sealProof) {
        long number = sector.find()
                .orElseThrow(
                        () -> new InvalidInputException("the job does not name its sector: give it with --sector"));
        return new SealStatement(
                sealProof,
                miner.find().orElse(MinerId.DEFAULT),
                number,
                commR.require(),
                commD.require(),
                ticket.require(),
                seed.require());
    }

    public Openings beginOpenings(SectorSize size) {
        if (openings != null) {
            throw new InvalidInputException("the job has two sets of vanilla_proofs: a file holds one job");
        }
        openings = new Openings(size);
        return openings;
    }

    public boolean hasOpenings() {
        return openings != null;
    }

    public Openings openings() {
        if (openings == null) {
            throw new InvalidInputException("this is not the output of Commit Phase 1: it has no vanilla_proofs of a"
                    + " sealed sector, neither at the top nor in Phase1Out, Commit1Out or c1out");
        }
        return openings;
    }
}
