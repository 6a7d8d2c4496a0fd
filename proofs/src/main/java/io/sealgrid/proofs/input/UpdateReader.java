package io.sealgrid.proofs.input;

import io.sealgrid.proofs.Api;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.UpdateShape;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.internal.codec.BincodeCursor;
import io.sealgrid.proofs.internal.codec.Place;
import io.sealgrid.proofs.internal.vanilla.MerklePath;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.snap.SectorUpdate;
import io.sealgrid.proofs.snap.UpdateStatement;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Makes a SnapDeals update from its partitions' vanilla proofs. It checks all that needs no hashing, and leaves the rest
 * to the witness.
 */
@Api
public final class UpdateReader {
    private record Challenge(MerklePath oldReplica, MerklePath data, MerklePath newReplica) {}

    private final UpdateStatement statement;
    private final UpdateShape shape;
    private final int partition;

    private UpdateReader(UpdateStatement statement, int partition) {
        this.statement = statement;
        this.shape = new UpdateShape(statement.size());
        this.partition = partition;
    }

    /**
     * Reads all the partitions, in order.
     *
     * @param vanillaProofs as Filecoin's {@code generate_partition_proofs} writes them
     * @throws InvalidInputException which names the cause and its place
     */
    public static SectorUpdate read(UpdateStatement statement, List<byte[]> vanillaProofs) {
        if (vanillaProofs.size() != statement.partitions()) {
            throw new InvalidInputException("the job has %d vanilla_proofs, but the update of a %s sector has %d"
                    .formatted(vanillaProofs.size(), statement.size(), statement.partitions()));
        }
        List<Assignment> partitions = new ArrayList<>();
        for (byte[] vanilla : vanillaProofs) {
            partitions.add(new UpdateReader(statement, partitions.size()).assignment(vanilla));
        }
        return new SectorUpdate(statement, partitions);
    }

    /** From a {@code PartitionProof} in bincode. */
    private Assignment assignment(byte[] vanilla) {
        BincodeCursor in = new BincodeCursor(new ByteArrayInputStream(vanilla));
        String place = "partition " + partition;
        Fr commC = Place.at(place, in::element);
        List<Fr> apexLeaves = Place.at(place, () -> in.list(shape.apexLeaves(), "leaves in its apex", in::element));
        List<Challenge> challenges = Place.at(place, () -> challenges(in));

        Challenge first = challenges.getFirst();
        List<Fr> paths = new ArrayList<>();
        for (int i = 0; i < challenges.size(); i++) {
            Challenge challenge = challenges.get(i);
            paths.addAll(Place.at(Place.of(partition, i), () -> advice(challenge, first)));
        }
        List<Fr> advice = new ArrayList<>(
                List.of(commC, first.oldReplica().root(), first.newReplica().root()));
        advice.addAll(apexLeaves);
        advice.addAll(aboveApex(first));
        advice.addAll(paths);
        return new Assignment(statement.publicInputs(partition), advice);
    }

    private List<Challenge> challenges(BincodeCursor in) throws IOException {
        List<Challenge> challenges = in.list(
                shape.challenges(),
                "challenges",
                () -> new Challenge(MerklePath.read(in), MerklePath.read(in), MerklePath.read(in)));
        in.requireEnd("is past the end of the vanilla proof");
        return challenges;
    }

    private List<Fr> advice(Challenge challenge, Challenge first) {
        requireOneNodeOfThisPartition(challenge);
        if (!challenge.data().root().equals(statement.commDNew())) {
            throw new InvalidInputException("the path of the data states another root than comm_d_new");
        }
        if (!challenge.oldReplica().root().equals(first.oldReplica().root())
                || !challenge.newReplica().root().equals(first.newReplica().root())
                || !aboveApex(challenge).equals(aboveApex(first))) {
            throw new InvalidInputException("its paths end otherwise than those of challenge 0");
        }
        List<Fr> advice = new ArrayList<>(
                List.of(challenge.oldReplica().leaf(), challenge.data().leaf()));
        advice.addAll(challenge.oldReplica().siblings());
        advice.addAll(challenge.newReplica().siblings());
        advice.addAll(challenge.data().siblings().subList(0, shape.levelsBelowApex()));
        return advice;
    }

    private void requireOneNodeOfThisPartition(Challenge challenge) {
        List<Integer> arities = statement.size().treeArities();
        int levels = statement.size().log2Nodes();
        long node = challenge.data().node("the path of the data", Collections.nCopies(levels, 2));
        if (challenge.oldReplica().node("the path of the old replica", arities) != node
                || challenge.newReplica().node("the path of the new replica", arities) != node) {
            throw new InvalidInputException("its three paths lead to different nodes");
        }
        long owner = node >>> (levels - shape.partitionBits());
        if (owner != partition) {
            throw new InvalidInputException(
                    "node %d is opened, which lies in partition %d: give the partitions in order"
                            .formatted(node, owner));
        }
    }

    private List<Fr> aboveApex(Challenge challenge) {
        List<Fr> siblings = challenge.data().siblings();
        return siblings.subList(siblings.size() - shape.partitionBits(), siblings.size());
    }
}
