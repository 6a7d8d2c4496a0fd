package io.sealgrid.proofs.input;

import io.sealgrid.proofs.InvalidInputException;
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
    record Path(Fr root, Fr leaf, List<Level> levels) {
        /** The node that the path opens. It must have the shape of a tree with these arities. */
        long node(String name, List<Integer> arities) {
            if (levels.size() != arities.size()) {
                throw new InvalidInputException(
                        "%s has %d levels, not %d".formatted(name, levels.size(), arities.size()));
            }
            long node = 0;
            long stride = 1;
            for (int height = 0; height < arities.size(); height++) {
                Level level = levels.get(height);
                int arity = arities.get(height);
                if (level.siblings().size() != arity - 1 || level.index() < 0 || level.index() >= arity) {
                    throw new InvalidInputException("level %d of %s has %d siblings and index %s, in a tree of arity %d"
                            .formatted(
                                    height,
                                    name,
                                    level.siblings().size(),
                                    Long.toUnsignedString(level.index()),
                                    arity));
                }
                node += level.index() * stride;
                stride *= arity;
            }
            return node;
        }

        /** Each level's index and siblings, as a circuit takes them. */
        void addLevelsTo(List<Fr> advice) {
            for (Level level : levels) {
                advice.add(Fr.of(level.index()));
                advice.addAll(level.siblings());
            }
        }

        List<Fr> siblings() {
            return levels.stream().flatMap(level -> level.siblings().stream()).toList();
        }
    }

    /** @param index the place of the path's node among its siblings */
    record Level(List<Fr> siblings, long index) {}

    /** A node's label in every layer, and the path of their hash in tree C. */
    record Column(long node, List<Fr> labels, Path path) {}

    record Columns(Column own, List<Column> drgParents, List<Column> expanderParents) {}
}
