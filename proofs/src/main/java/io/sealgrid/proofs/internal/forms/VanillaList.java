package io.sealgrid.proofs.internal.forms;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId.Kind;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.gadgets.PlainPoseidon;
import io.sealgrid.proofs.internal.codec.BincodeCursor;
import io.sealgrid.proofs.internal.codec.JsonCursor;
import io.sealgrid.proofs.internal.codec.Place;
import io.sealgrid.proofs.internal.draft.JobDraft;
import io.sealgrid.proofs.internal.draft.RequestDraft;
import io.sealgrid.proofs.internal.draft.RequestDraft.Field;
import io.sealgrid.proofs.internal.vanilla.MerklePath;
import io.sealgrid.proofs.sector.SectorSize;
import io.sealgrid.proofs.snap.UpdateStatement;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A JSON list of vanilla proofs in base64, as Go writes a {@code [][]byte}: lotus-bench's {@code provereplicaupdate1} and
 * Curio's {@code snap-vproof.json}. An update's statement follows from its first partition.
 */
final class VanillaList implements JobForm {
    private static final Pattern START = Pattern.compile("\\s*\\[\\s*\"");

    @Override
    public boolean matches(Head head) {
        return head.textBeginsWith(START);
    }

    @Override
    public void read(Head head, InputStream content, JobDraft job) throws IOException {
        if (!job.request.wanted) {
            throw new InvalidInputException(
                    "this is not the output of Commit Phase 1, but a list such as an update or a PoSt has");
        }
        List<byte[]> proofs;
        try (JsonCursor json = JsonCursor.ofValue(content)) {
            proofs = new RequestBytes(job.request).list(json);
            json.requireEnd();
        }
        InputStream first = new ByteArrayInputStream(proofs.getFirst());
        if (new BarePoStVanilla().matches(new Head(first))) {
            throw BarePoStVanilla.refusal(first);
        }
        UpdateStatement statement =
                Place.at("item 0 is not a vanilla proof of SnapDeals", () -> statement(new BincodeCursor(first)));
        RequestDraft request = job.request;
        request.kind = Kind.SNAP;
        request.registeredProof.state(
                "the file", (long) List.of(SectorSize.values()).indexOf(statement.size()));
        request.vanillaProofs = proofs;
        request.fields.put(Field.COMM_R_OLD, statement.commROld().toBytes());
        request.fields.put(Field.COMM_R_NEW, statement.commRNew().toBytes());
        request.fields.put(Field.COMM_D_NEW, statement.commDNew().toBytes());
    }

    /** From a {@code PartitionProof} up to its first challenge: comm_r = Poseidon(comm_c, the replica's root). */
    private static UpdateStatement statement(BincodeCursor in) throws IOException {
        Fr commC = in.element();
        in.skip(Fr.BYTES * (in.unsigned64() & Integer.MAX_VALUE)); // the apex
        in.skip(Long.BYTES); // the number of challenges
        MerklePath oldReplica = MerklePath.read(in);
        MerklePath data = MerklePath.read(in);
        MerklePath newReplica = MerklePath.read(in);
        PlainPoseidon poseidon = new PlainPoseidon(2);
        return new UpdateStatement(
                oldReplica.sectorSize(),
                poseidon.hash(List.of(commC, oldReplica.root())),
                poseidon.hash(List.of(commC, newReplica.root())),
                data.root());
    }
}
