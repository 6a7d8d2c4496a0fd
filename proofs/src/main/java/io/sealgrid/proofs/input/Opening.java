package io.sealgrid.proofs.input;

import io.sealgrid.proofs.field.Fr;
import java.util.List;

/**
 * What a job gives for one challenge, not yet checked.
 *
 * @param data the path in tree D, whose root is comm_d
 * @param replica the path in tree R-last
 */
record Opening(Path data, Path replica, Columns columns) {
    /** @param levels from the leaves up */
    record Path(Fr root, Fr leaf, List<Level> levels) {}

    /** @param index the place of the path's node among its siblings */
    record Level(List<Fr> siblings, long index) {}

    /** A node's label in every layer, and the path of their hash in tree C. */
    record Column(long node, List<Fr> labels, Path path) {}

    record Columns(Column own, List<Column> drgParents, List<Column> expanderParents) {}
}
