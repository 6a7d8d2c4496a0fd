package io.sealgrid.proofs.gadgets;

import io.sealgrid.proofs.r1cs.Bit;
import io.sealgrid.proofs.r1cs.CircuitBuilder;
import io.sealgrid.proofs.r1cs.Num;
import io.sealgrid.proofs.r1cs.Wires;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;

/**
 * The shape of a Merkle tree.
 *
 * @param arities of each level, from the leaves up
 * @param hash makes a node from its children
 */
public record MerkleTree(List<Integer> arities, BiFunction<CircuitBuilder, List<Num>, Num> hash) {
    public static MerkleTree poseidon(List<Integer> arities) {
        return new MerkleTree(arities, Poseidon::hash);
    }

    public static MerkleTree sha256(int levels) {
        return new MerkleTree(Collections.nCopies(levels, 2), (circuit, children) -> {
            List<Bit> message = new ArrayList<>();
            children.forEach(child -> message.addAll(Sha256.bytesOf(circuit, child)));
            return Sha256.digestToField(circuit, message);
        });
    }

    /** Requires a path, taken from the advice, from the leaf to the root. The leaf's place is the next public input. */
    public void requireInclusion(CircuitBuilder circuit, Num leaf, Num root, String rootName) {
        List<Bit> place = new ArrayList<>();
        Num node = leaf;
        for (int arity : arities) {
            Wires level = circuit.call(new MerkleLevel(arity), Wires.of(node));
            place.addAll(level.bits());
            node = hash.apply(circuit, level.nums());
        }
        Numbers.requireInput(circuit, place, "opens another node than the challenge asks for");
        Numbers.requireEqual(circuit, node, root, "does not reach " + rootName);
    }
}
