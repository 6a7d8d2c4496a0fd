package io.sealgrid.proofs.circuits;

import io.sealgrid.proofs.gadgets.MerkleTree;
import io.sealgrid.proofs.gadgets.Numbers;
import io.sealgrid.proofs.gadgets.Poseidon;
import io.sealgrid.proofs.gadgets.Sha256;
import io.sealgrid.proofs.r1cs.Bit;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.CircuitBuilder;
import io.sealgrid.proofs.r1cs.Num;
import io.sealgrid.proofs.sector.SectorSize;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * One partition of a proof of replication: for each challenged node, its labels follow from its parents' labels, and the
 * replica holds its data plus its last label.
 *
 * <p>The public inputs are the replica id, comm_d and comm_r; then for each challenge the node, its 6 DRG and 8 expander
 * parents, and the node three more times. The advice is comm_r_last and comm_c; then for each challenge the data and its
 * path, each parent's labels and path, and the node's paths in the replica and among the columns.
 */
final class PoRepCircuit {
    private static final int DRG_PARENTS = 6;
    private static final int EXPANDER_PARENTS = 8;

    /** A label hashes its parents over and over, until there are this many. */
    private static final int HASHED_PARENTS = 37;

    private static final int LABEL_HEADER_BITS = 512;

    private final CircuitBuilder circuit = new CircuitBuilder();
    private final SectorSize size;
    private final MerkleTree poseidonTree;
    private final List<Bit> replicaId;
    private final Num commD;
    private final Num commRLast;
    private final Num commC;

    private PoRepCircuit(SectorSize size) {
        this.size = size;
        poseidonTree = MerkleTree.poseidon(size.treeArities());
        replicaId = Sha256.bytesOf(circuit, Numbers.input(circuit));
        commD = Numbers.input(circuit);
        Num commR = Numbers.input(circuit);
        commRLast = Numbers.advice(circuit);
        commC = Numbers.advice(circuit);
        circuit.about("comm_r");
        Num hash = Poseidon.hash(circuit, List.of(commC, commRLast));
        Numbers.requireEqual(circuit, commR, hash, "is not the hash of comm_c and comm_r_last");
    }

    static Circuit compile(SectorSize size, String name) {
        PoRepCircuit poRep = new PoRepCircuit(size);
        for (int i = 0; i < size.challengesPerPartition(); i++) {
            poRep.circuit.section("challenge " + i, poRep::challenge);
        }
        return poRep.circuit.build(name);
    }

    private void challenge() {
        circuit.about("the path of the data");
        Num data = Numbers.advice(circuit);
        MerkleTree.sha256(size.log2Nodes()).requireInclusion(circuit, data, commD, "comm_d");
        List<List<Num>> drgParents = parentColumns("DRG", DRG_PARENTS);
        List<List<Num>> expanderParents = parentColumns("expander", EXPANDER_PARENTS);

        circuit.about("the challenged node");
        List<Bit> node = Numbers.inputBits(circuit, Long.SIZE);
        List<Num> labels = new ArrayList<>();
        for (int layer = 1; layer <= size.layers(); layer++) {
            circuit.about("the label of layer " + layer);
            List<Num> parents = new ArrayList<>(labelsAt(layer, drgParents));
            if (layer > 1) {
                parents.addAll(labelsAt(layer - 1, expanderParents));
            }
            labels.add(label(layer, node, parents));
        }

        circuit.about("the path of the encoded node");
        poseidonTree.requireInclusion(circuit, Numbers.add(circuit, labels.getLast(), data), commRLast, "comm_r_last");
        circuit.about("the path of the challenged column");
        poseidonTree.requireInclusion(circuit, Poseidon.hash(circuit, labels), commC, "comm_c");
    }

    private List<List<Num>> parentColumns(String kind, int count) {
        List<List<Num>> columns = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            circuit.about("the path of %s parent %d".formatted(kind, i));
            List<Num> column = Stream.generate(() -> Numbers.advice(circuit))
                    .limit(size.layers())
                    .toList();
            poseidonTree.requireInclusion(circuit, Poseidon.hash(circuit, column), commC, "comm_c");
            columns.add(column);
        }
        return columns;
    }

    /** SHA-256 of the replica id, the layer and node in big-endian, zeros to the end of the block, and the parents. */
    private Num label(int layer, List<Bit> node, List<Num> parents) {
        List<List<Bit>> parentBytes =
                parents.stream().map(parent -> Sha256.bytesOf(circuit, parent)).toList();
        List<Bit> message = new ArrayList<>(replicaId);
        message.addAll(Bit.of(layer, Integer.SIZE).reversed());
        message.addAll(node.reversed());
        message.addAll(Collections.nCopies(LABEL_HEADER_BITS - message.size(), Bit.FALSE));
        for (int i = 0; i < HASHED_PARENTS; i++) {
            message.addAll(parentBytes.get(i % parentBytes.size()));
        }
        return Sha256.digestToField(circuit, message);
    }

    private static List<Num> labelsAt(int layer, List<List<Num>> columns) {
        return columns.stream().map(column -> column.get(layer - 1)).toList();
    }
}
