package io.sealgrid.proofs.input;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId.Kind;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.internal.codec.Place;
import io.sealgrid.proofs.internal.draft.JobDraft;
import io.sealgrid.proofs.internal.draft.RequestDraft;
import io.sealgrid.proofs.internal.draft.RequestDraft.Field;
import io.sealgrid.proofs.internal.draft.SectorCheck;
import io.sealgrid.proofs.internal.forms.JobFile;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.porep.SealProof;
import io.sealgrid.proofs.post.PoStProof;
import io.sealgrid.proofs.sector.MinerId;
import io.sealgrid.proofs.sector.Randomness;
import io.sealgrid.proofs.sector.SectorSize;
import io.sealgrid.proofs.snap.UpdateStatement;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;

/**
 * The fields of a {@code SubmitProofRequest}, in which Curio sends every kind of job. As in protobuf, one that is not set
 * is 0 or empty. Each kind reads only its own. Not thread-safe.
 */
public final class ProofRequest {
    private static final byte[] NONE = {};

    private final Kind kind;
    private final long registeredProof;
    private long sectorBytes;
    private MinerId miner = new MinerId(0);
    private long sector;
    private InputStream vanillaProof = InputStream.nullInputStream();
    private List<byte[]> vanillaProofs = List.of();
    private byte[] randomness = NONE;
    private long partitionIndex;
    private byte[] commROld = NONE;
    private byte[] commRNew = NONE;
    private byte[] commDNew = NONE;

    /** The proof's number counts among the chain's seal, PoSt or update proofs, as the kind says. */
    public ProofRequest(Kind kind, long registeredProof) {
        this.kind = kind;
        this.registeredProof = registeredProof;
    }

    /** The sizes and numbers are what the draft has gathered under the same keys as a sealed sector's. */
    static ProofRequest of(JobDraft job) {
        RequestDraft request = job.request;
        if (request.kind == null) {
            throw new InvalidInputException("the job has a list of vanilla_proofs, but no proof_kind");
        }
        return new ProofRequest(request.kind, request.registeredProof.find().orElse(0L))
                .sectorSize(job.sectorBytes.find().orElse(0L))
                .miner(job.miner.find().orElse(new MinerId(0)))
                .sealedSector(
                        job.sector.find().orElse(0L), new ByteArrayInputStream(request.bytes(Field.VANILLA_PROOF)))
                .vanillaProofs(request.vanillaProofs == null ? List.of() : request.vanillaProofs)
                .challenge(request.bytes(Field.RANDOMNESS), request.partitionIndex)
                .commitments(
                        request.bytes(Field.COMM_R_OLD),
                        request.bytes(Field.COMM_R_NEW),
                        request.bytes(Field.COMM_D_NEW));
    }

    /** Unless it is 0, it must be that of the registered proof. */
    public ProofRequest sectorSize(long bytes) {
        sectorBytes = bytes;
        return this;
    }

    public ProofRequest miner(MinerId id) {
        miner = id;
        return this;
    }

    /** For a PoRep: the sector's number, and its job in any form that {@link SectorReader} reads. */
    public ProofRequest sealedSector(long number, InputStream job) {
        sector = number;
        vanillaProof = job;
        return this;
    }

    /** One for each sector of a PoSt, or for each partition of an update. The list is not copied. */
    public ProofRequest vanillaProofs(List<byte[]> proofs) {
        vanillaProofs = proofs;
        return this;
    }

    /** For a PoSt. */
    public ProofRequest challenge(byte[] seed, long firstPartition) {
        randomness = seed.clone();
        partitionIndex = firstPartition;
        return this;
    }

    /** For an update. */
    public ProofRequest commitments(byte[] oldReplica, byte[] newReplica, byte[] newData) {
        commROld = oldReplica.clone();
        commRNew = newReplica.clone();
        commDNew = newData.clone();
        return this;
    }

    /**
     * Reads and checks the job.
     *
     * @throws InvalidInputException which names the cause and its place
     */
    public ProofJob read() {
        return switch (kind) {
            case POREP -> sealed();
            case WINDOW, WINNING -> post();
            case SNAP -> update();
        };
    }

    private ProofJob sealed() {
        // Protobuf cannot tell 0 from a field that is not set, so for 0 the job inside decides.
        JobDraft job = new JobDraft();
        if (registeredProof != 0) {
            job.proof.state("the request's registered_proof", SealProof.ofNumber(registeredProof));
        }
        if (sectorBytes != 0) {
            job.sectorBytes.state("the request's sector_size", sectorBytes);
        }
        if (miner.number() != 0) {
            job.miner.state("the request's miner_id", miner);
        }
        if (sector != 0) {
            job.sector.state("the request's sector_number", sector);
        }
        return Place.at("vanilla_proof", () -> SectorCheck.check(JobFile.parseSector(vanillaProof, job)));
    }

    private ProofJob post() {
        PoStProof proof = PoStProof.ofNumber(registeredProof);
        if (proof.circuit().kind() != kind) {
            throw new InvalidInputException("the proof_kind is %s PoSt, but the registered_proof %d is %s"
                    .formatted(kind == Kind.WINDOW ? "Window" : "Winning", registeredProof, proof));
        }
        requireSize(proof.size());
        return PoStReader.read(
                proof, miner, Randomness.of(bytes32("randomness", randomness)), partitionIndex, vanillaProofs);
    }

    private ProofJob update() {
        SectorSize size = UpdateStatement.sizeOfProof(registeredProof);
        requireSize(size);
        UpdateStatement statement = new UpdateStatement(
                size,
                element("comm_r_old", commROld),
                element("comm_r_new", commRNew),
                element("comm_d_new", commDNew));
        return UpdateReader.read(statement, vanillaProofs);
    }

    private void requireSize(SectorSize size) {
        if (sectorBytes != 0 && sectorBytes != size.bytes()) {
            throw new InvalidInputException("the sector_size is %s, but the registered_proof %d is for %s"
                    .formatted(Long.toUnsignedString(sectorBytes), registeredProof, size));
        }
    }

    private static Fr element(String name, byte[] bytes) {
        if (!Fr.isCanonical(bytes32(name, bytes), 0)) {
            throw new InvalidInputException(name + " is not a field element");
        }
        return Fr.fromBytes(bytes, 0);
    }

    private static byte[] bytes32(String name, byte[] bytes) {
        if (bytes.length != Fr.BYTES) {
            throw new InvalidInputException("%s has %d bytes, not %d".formatted(name, bytes.length, Fr.BYTES));
        }
        return bytes;
    }
}
