package io.sealgrid.proofs.internal.vanilla;

import io.sealgrid.proofs.field.Fr;
import java.util.List;

/**
 * What a job gives for one challenge, not yet checked.
 *
 * @param data the path in tree D, whose root is comm_d
 * @param replica the path in tree R-last
 */
public record Opening(MerklePath data, MerklePath replica, Columns columns) {
    /** A node's label in every layer, and the path of their hash in tree C. */
    public record Column(long node, List<Fr> labels, MerklePath path) {}

    public record Columns(Column own, List<Column> drgParents, List<Column> expanderParents) {}
}
