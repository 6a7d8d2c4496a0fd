package io.sealgrid.proofs.circuits;

import io.sealgrid.proofs.gadgets.MerkleTree;
import io.sealgrid.proofs.gadgets.Numbers;
import io.sealgrid.proofs.gadgets.Poseidon;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.CircuitBuilder;
import io.sealgrid.proofs.r1cs.Num;
import io.sealgrid.proofs.sector.SectorSize;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One partition of a Window or Winning proof of spacetime: the challenged nodes of each sector lie in its replica.
 *
 * <p>For each sector, the public inputs are comm_r and the challenged nodes. Its advice is comm_r_last and comm_c, then
 * for each challenge the leaf and its path.
 */
public final class PoStCircuit {
    private final CircuitBuilder circuit = new CircuitBuilder();
    private final MerkleTree tree;
    private final List<String> paths;

    private PoStCircuit(SectorSize size, int challenges) {
        tree = MerkleTree.poseidon(size.treeArities());
        paths = IntStream.range(0, challenges)
                .mapToObj(i -> "the path of challenge " + i)
                .toList();
    }

    static Circuit compile(PoStShape shape, String name) {
        PoStCircuit post = new PoStCircuit(shape.size(), shape.challenges());
        for (int i = 0; i < shape.sectors(); i++) {
            post.circuit.section("place " + i, post::sector);
        }
        return post.circuit.build(name);
    }

    /** The rows of one sector alone, with which to tell the bad ones from the good. It has no parameter files. */
    public static Circuit oneSector(SectorSize size, int challenges) {
        PoStCircuit post = new PoStCircuit(size, challenges);
        post.sector();
        return post.circuit.build("a sector of " + size);
    }

    private void sector() {
        circuit.about("comm_r");
        Num commRLast = Numbers.advice(circuit);
        Num commC = Numbers.advice(circuit);
        Num commR = Numbers.input(circuit);
        Num hash = Poseidon.hash(circuit, List.of(commC, commRLast));
        Numbers.requireEqual(circuit, commR, hash, "is not the hash of comm_c and comm_r_last");
        for (String path : paths) {
            circuit.about(path);
            tree.requireInclusion(circuit, Numbers.advice(circuit), commRLast, "comm_r_last");
        }
    }
}
