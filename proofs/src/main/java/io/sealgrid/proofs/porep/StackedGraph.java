package io.sealgrid.proofs.porep;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** The graph that says which labels go into a node's label. It is the same for every sector of one seal proof. */
public final class StackedGraph {
    public static final int DRG_DEGREE = 6;
    public static final int EXPANDER_DEGREE = 8;
    public static final int DEGREE = DRG_DEGREE + EXPANDER_DEGREE;

    private static final Map<SealProof, StackedGraph> GRAPHS = new ConcurrentHashMap<>();

    private final long nodes;
    private final DrgParents drg;
    private final ExpanderParents expander;

    StackedGraph(SealProof proof) {
        nodes = proof.size().nodes();
        drg = new DrgParents(proof);
        expander = new ExpanderParents(proof);
    }

    /** Shared, for the sake of what it remembers. */
    static StackedGraph of(SealProof proof) {
        return GRAPHS.computeIfAbsent(proof, StackedGraph::new);
    }

    /** The DRG parents, then the expander parents. */
    long[] parents(long node) {
        Objects.checkIndex(node, nodes);
        long[] parents = new long[DEGREE];
        drg.write(node, parents);
        expander.write(node, parents);
        return parents;
    }
}
