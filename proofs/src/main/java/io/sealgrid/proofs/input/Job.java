package io.sealgrid.proofs.input;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.porep.SealProof;
import io.sealgrid.proofs.sector.MinerId;
import io.sealgrid.proofs.sector.Randomness;
import io.sealgrid.proofs.sector.SectorSize;
import org.jspecify.annotations.Nullable;

/** What the caller and the file have said so far, whatever the file's form. */
final class Job {
    final Fact<MinerId> miner = new Fact<>("miner");
    final Fact<Long> sector = new Fact<>("sector number", Long::toUnsignedString);
    final Fact<Long> sectorBytes = new Fact<>("sector size", Long::toUnsignedString);
    final Fact<SealProof> proof = new Fact<>("registered_proof");
    final Fact<Fr> commR = new Fact<>("comm_r");
    final Fact<Fr> commD = new Fact<>("comm_d");
    final Fact<Fr> replicaId = new Fact<>("replica_id");
    final Fact<Randomness> seed = new Fact<>("seed");
    final Fact<Randomness> ticket = new Fact<>("ticket");

    final JsonRequest request = new JsonRequest();

    private @Nullable Openings openings;

    Job(ReadOptions options) {
        options.miner().ifPresent(given -> miner.state("the option --miner", given));
        options.sector().ifPresent(given -> sector.state("the option --sector", given));
    }

    Openings beginOpenings(SectorSize size) {
        if (openings != null) {
            throw new InvalidInputException("the job has two sets of vanilla_proofs: a file holds one job");
        }
        openings = new Openings(size);
        return openings;
    }

    boolean hasOpenings() {
        return openings != null;
    }

    Openings openings() {
        if (openings == null) {
            throw new InvalidInputException("this is not the output of Commit Phase 1: it has no vanilla_proofs of a"
                    + " sealed sector, neither at the top nor in Phase1Out, Commit1Out or c1out");
        }
        return openings;
    }
}
