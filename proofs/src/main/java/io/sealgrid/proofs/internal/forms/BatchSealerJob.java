package io.sealgrid.proofs.internal.forms;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.internal.codec.BincodeCursor;
import io.sealgrid.proofs.internal.codec.Limits;
import io.sealgrid.proofs.internal.draft.JobDraft;
import io.sealgrid.proofs.porep.SealProof;
import io.sealgrid.proofs.sector.SectorSize;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;

/**
 * The {@code commit-phase1-output} of supra_seal and Curio's batch sealer (c1/c1.hpp, {@code WriteProofs}). It is a bare
 * output in bincode, so the depth of its first path tells the size, and its replica id the seal proof.
 */
final class BatchSealerJob implements JobForm {
    private static final int PARTITIONS_AT = 0;
    private static final int CHALLENGES_AT = PARTITIONS_AT + Long.BYTES;

    /** After the tag, root and leaf of the first path in tree D. */
    private static final int LEVELS_AT = CHALLENGES_AT + Long.BYTES + Integer.BYTES + 2 * Fr.BYTES;

    @Override
    public boolean matches(Head head) {
        long partitions = head.int64(PARTITIONS_AT);
        return partitions > 0 && partitions <= Limits.PARTITIONS && sizeOf(head).isPresent();
    }

    @Override
    public void read(Head head, InputStream content, JobDraft job) throws IOException {
        SectorSize size = sizeOf(head).orElseThrow();
        BincodeOutput output = new BincodeOutput(new BincodeCursor(content));
        output.read(size, job);
        output.requireEnd();
        if (job.proof.find().isEmpty()) {
            job.proof.state("its replica_id", sealProof(size, job));
        }
    }

    private static Optional<SectorSize> sizeOf(Head head) {
        return Arrays.stream(SectorSize.values())
                .filter(size -> head.int64(CHALLENGES_AT) == size.challengesPerPartition()
                        && head.int64(LEVELS_AT) == size.log2Nodes())
                .findFirst();
    }

    /** If none fits, the miner or sector is wrong, which the check of the replica id goes on to say. */
    private static SealProof sealProof(SectorSize size, JobDraft job) {
        return Arrays.stream(SealProof.Version.values())
                .map(version -> new SealProof(version, size))
                .filter(proof -> job.statement(proof).replicaId().equals(job.replicaId.require()))
                .findFirst()
                .orElse(new SealProof(SealProof.Version.V1_1, size));
    }
}
