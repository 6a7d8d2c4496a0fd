package io.sealgrid.proofs.gadgets;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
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
        Wires top = climb(circuit, leaf);
        Numbers.requireInput(circuit, top.bits(), "opens another node than the challenge asks for");
        Numbers.requireEqual(circuit, top.num(0), root, "does not reach " + rootName);
    }

    /** Follows a path, taken from the advice. Gives its root, and the bits of the leaf's place. */
    public Wires climb(CircuitBuilder circuit, Num leaf) {
        List<Bit> place = new ArrayList<>();
        Num node = leaf;
        for (int arity : arities) {
            Wires level = circuit.call(new MerkleLevel(arity), Wires.of(node));
            place.addAll(level.bits());
            node = hash.apply(circuit, level.nums());
        }
        return new Wires(List.of(node), place);
    }

    /** The siblings of one path, from the leaves up, taken from the advice. */
    public List<Num> siblings(CircuitBuilder circuit) {
        return Numbers.advice(
                circuit, arities.stream().mapToInt(arity -> arity - 1).sum());
    }

    /** Requires the siblings to lead from the leaf, at the place that the bits spell, to the root. */
    public void requirePath(
            CircuitBuilder circuit, Num leaf, List<Bit> place, List<Num> siblings, Num root, String rootName) {
        Num node = leaf;
        int bit = 0;
        int sibling = 0;
        for (int arity : arities) {
            int bits = Integer.numberOfTrailingZeros(arity);
            List<Num> level = new ArrayList<>(List.of(node));
            level.addAll(siblings.subList(sibling, sibling + arity - 1));
            Wires children = circuit.call(new MerkleLevel.Indexed(), new Wires(level, place.subList(bit, bit + bits)));
            node = hash.apply(circuit, children.nums());
            bit += bits;
            sibling += arity - 1;
        }
        Numbers.requireEqual(circuit, node, root, "does not reach " + rootName);
    }

    /** Hashes all the leaves, a level at a time. */
    public Num root(CircuitBuilder circuit, List<Num> leaves) {
        List<Num> level = leaves;
        for (int arity : arities) {
            level = Lists.partition(level, arity).stream()
                    .map(children -> hash.apply(circuit, children))
                    .toList();
        }
        return Iterables.getOnlyElement(level);
    }
}
