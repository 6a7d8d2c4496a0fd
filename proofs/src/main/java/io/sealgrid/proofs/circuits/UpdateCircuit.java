package io.sealgrid.proofs.circuits;

import com.google.common.collect.Lists;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.gadgets.Arithmetic;
import io.sealgrid.proofs.gadgets.MerkleTree;
import io.sealgrid.proofs.gadgets.Numbers;
import io.sealgrid.proofs.gadgets.Poseidon;
import io.sealgrid.proofs.r1cs.Bit;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.CircuitBuilder;
import io.sealgrid.proofs.r1cs.Num;
import java.util.ArrayList;
import java.util.List;

/**
 * One partition of a SnapDeals update (FIP-0019): at each challenged node, the new replica is the old one plus the new data
 * times a factor that depends on both. The circuit draws its own challenges from comm_r_new.
 *
 * <p>The public inputs are the {@linkplain UpdateShape#selector selector}, comm_r_old, comm_d_new and comm_r_new. The
 * advice is comm_c, the roots of the old and new replica, the leaves of the apex and the siblings above it; then for each
 * challenge the leaves of the old replica and of the data, and the siblings in the old replica, in the new one, and in the
 * data below the apex.
 */
final class UpdateCircuit {
    private final CircuitBuilder circuit = new CircuitBuilder();
    private final UpdateShape shape;
    private final MerkleTree replicaTree;
    private final List<Bit> partitionBits;
    private final List<Bit> regionChoice;
    private final Num partition;
    private final Num commRNew;
    private final Num encodingKey;
    private final Num oldRoot;
    private final Num newRoot;
    private final List<Num> apexLeaves;

    private UpdateCircuit(UpdateShape shape) {
        this.shape = shape;
        replicaTree = MerkleTree.poseidon(shape.size().treeArities());
        List<Bit> selector = Numbers.bits(
                circuit,
                Numbers.input(circuit),
                shape.partitionBits() + shape.regionBits().size());
        partitionBits = selector.subList(0, shape.partitionBits());
        regionChoice = selector.subList(shape.partitionBits(), selector.size());
        partition = Numbers.pack(circuit, partitionBits);
        Num commROld = Numbers.input(circuit);
        Num commDNew = Numbers.input(circuit);
        commRNew = Numbers.input(circuit);
        encodingKey = Poseidon.draw(circuit, commDNew, commROld);

        Num commC = Numbers.advice(circuit);
        oldRoot = Numbers.advice(circuit);
        newRoot = Numbers.advice(circuit);
        apexLeaves = Numbers.advice(circuit, shape.apexLeaves());
        MerkleTree aboveApex = MerkleTree.sha256(shape.partitionBits());
        List<Num> siblings = aboveApex.siblings(circuit);
        requireCommitment("comm_r_old", commROld, commC, oldRoot, "old");
        requireCommitment("comm_r_new", commRNew, commC, newRoot, "new");

        circuit.about("the apex of the data");
        Num apexRoot = MerkleTree.sha256(shape.apexLevels()).root(circuit, apexLeaves);
        aboveApex.requirePath(circuit, apexRoot, partitionBits, siblings, commDNew, "comm_d_new");
    }

    static Circuit compile(UpdateShape shape, String name) {
        UpdateCircuit update = new UpdateCircuit(shape);
        List<List<Bit>> nodes = update.drawNodes();
        for (int i = 0; i < nodes.size(); i++) {
            List<Bit> node = nodes.get(i);
            update.circuit.section("challenge " + i, () -> update.challenge(node));
        }
        return update.circuit.build(name);
    }

    private void requireCommitment(String name, Num commR, Num commC, Num root, String age) {
        circuit.about(name);
        Numbers.requireEqual(
                circuit,
                Poseidon.hash(circuit, List.of(commC, root)),
                commR,
                "is not the hash of comm_c and the root of the %s replica".formatted(age));
    }

    /** Cuts hashes of comm_r_new into nodes of this partition. The hashes are numbered through all partitions. */
    private List<List<Bit>> drawNodes() {
        circuit.about("the challenges");
        int drawnBits = shape.size().log2Nodes() - shape.partitionBits();
        int perHash = (Fr.BITS - 1) / drawnBits;
        int hashes = Math.ceilDiv(shape.challenges(), perHash);
        List<List<Bit>> nodes = new ArrayList<>();
        for (int i = 0; i < hashes; i++) {
            Num hash = Poseidon.draw(circuit, commRNew, Arithmetic.affine(circuit, partition, hashes, i));
            for (List<Bit> drawn : Lists.partition(Numbers.bits(circuit, hash, Fr.BITS), drawnBits)
                    .subList(0, perHash)) {
                List<Bit> node = new ArrayList<>(drawn);
                node.addAll(partitionBits);
                nodes.add(node);
            }
        }
        return nodes.subList(0, shape.challenges());
    }

    private void challenge(List<Bit> node) {
        circuit.about("the encoding");
        Num factor = Poseidon.draw(circuit, encodingKey, region(node));
        Num oldLeaf = Numbers.advice(circuit);
        Num data = Numbers.advice(circuit);
        Num newLeaf = Numbers.add(circuit, oldLeaf, Arithmetic.times(circuit, data, factor));

        circuit.about("the path of the old replica");
        replicaTree.requirePath(circuit, oldLeaf, node, replicaTree.siblings(circuit), oldRoot, "its root");
        circuit.about("the path of the new replica, from the encoded data,");
        replicaTree.requirePath(circuit, newLeaf, node, replicaTree.siblings(circuit), newRoot, "its root");

        circuit.about("the path of the data");
        int below = shape.levelsBelowApex();
        Num apexLeaf = Arithmetic.select(circuit, apexLeaves, node.subList(below, below + shape.apexLevels()));
        MerkleTree dataTree = MerkleTree.sha256(below);
        dataTree.requirePath(circuit, data, node.subList(0, below), dataTree.siblings(circuit), apexLeaf, "the apex");
    }

    /** The top bits of a node, as many as the selector says. */
    private Num region(List<Bit> node) {
        List<Num> terms = new ArrayList<>();
        for (int i = 0; i < regionChoice.size(); i++) {
            List<Bit> top = node.subList(node.size() - shape.regionBits().get(i), node.size());
            terms.add(Arithmetic.times(circuit, Numbers.pack(circuit, top), regionChoice.get(i)));
        }
        return Arithmetic.sum(circuit, terms);
    }
}
