package io.sealgrid.proofs.porep;

import static io.sealgrid.proofs.porep.Digests.sha256;

import com.google.common.primitives.Longs;
import io.sealgrid.proofs.Api;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.sector.MinerId;
import io.sealgrid.proofs.sector.Randomness;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * What the chain knows of a sealed sector: all that is needed to verify its proof.
 *
 * @param sector the sector's number, unsigned
 * @param commR the commitment to the replica
 * @param commD the commitment to the data
 * @param ticket the randomness that went into sealing
 * @param seed the randomness that picks the challenges; a non-interactive proof does not use it
 */
@Api
public record SealStatement(
        SealProof proof, MinerId miner, long sector, Fr commR, Fr commD, Randomness ticket, Randomness seed) {

    /** A node that the proof must open, with its six DRG and then eight expander parents. */
    public record Challenge(long node, List<Long> parents) {
        public Challenge {
            parents = List.copyOf(parents);
        }
    }

    /** The value in every label that ties the replica to its miner, sector, ticket and data. */
    public Fr replicaId() {
        return Fr.fromDigest(sha256(
                miner.proverId(), Longs.toByteArray(sector), ticket.toBytes(), commD.toBytes(), proof.porepId()));
    }

    public List<Challenge> challenges(int partition) {
        Objects.checkIndex(partition, proof.partitions());
        long nodes = proof.size().nodes();
        Challenges challenges = switch (proof.version()) {
            case V1, V1_1 -> Challenges.interactive(nodes, replicaId(), seed);
            case SYNTHETIC -> Challenges.synthetic(nodes, replicaId(), commR, seed);
            case NON_INTERACTIVE -> Challenges.nonInteractive(nodes, replicaId(), commR);
        };
        StackedGraph graph = StackedGraph.of(proof);
        int count = proof.size().challengesPerPartition();
        return IntStream.range(partition * count, (partition + 1) * count)
                .mapToLong(challenges::node)
                .mapToObj(node -> new Challenge(node, Longs.asList(graph.parents(node))))
                .toList();
    }

    /** A partition's public inputs in Filecoin's order, without the constant one. */
    public List<Fr> publicInputs(int partition) {
        List<Fr> inputs = new ArrayList<>(List.of(replicaId(), commD, commR));
        for (Challenge challenge : challenges(partition)) {
            Fr node = Fr.of(challenge.node());
            inputs.add(node); // the path in tree D
            challenge.parents().forEach(parent -> inputs.add(Fr.of(parent)));
            inputs.addAll(List.of(node, node, node)); // the labels, the path in tree R-last, the path in tree C
        }
        return List.copyOf(inputs);
    }
}
