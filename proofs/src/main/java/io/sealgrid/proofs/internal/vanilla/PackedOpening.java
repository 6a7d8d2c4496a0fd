package io.sealgrid.proofs.internal.vanilla;

import static io.sealgrid.proofs.porep.StackedGraph.DRG_DEGREE;
import static io.sealgrid.proofs.porep.StackedGraph.EXPANDER_DEGREE;

import com.google.common.collect.Iterables;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.PackedElements;
import io.sealgrid.proofs.internal.vanilla.Opening.Column;
import io.sealgrid.proofs.internal.vanilla.Opening.Columns;
import io.sealgrid.proofs.porep.SealStatement.Challenge;
import io.sealgrid.proofs.sector.SectorSize;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * An opening that has the right shape and agrees with itself, as the advice that the circuit asks for. The values are
 * packed, so that the 3.4 million of a non-interactive sector take 110 MB.
 */
public final class PackedOpening {
    private static final String OWN_COLUMN = "the challenged column";

    /** The roots that the paths state. */
    public record Roots(Fr commD, Fr commC, Fr commRLast) {}

    private final Challenge challenge;
    private final Roots roots;
    private final List<Fr> advice;

    public PackedOpening(Opening opening, SectorSize size) {
        Columns columns = opening.columns();
        Column own = columns.own();
        requireCount("the challenge", "DRG parents", columns.drgParents(), DRG_DEGREE);
        requireCount("the challenge", "expander parents", columns.expanderParents(), EXPANDER_DEGREE);
        requireCount(OWN_COLUMN, "labels", own.labels(), size.layers());
        roots = new Roots(
                opening.data().root(), own.path().root(), opening.replica().root());

        List<Integer> arities = size.treeArities();
        List<Long> parents = new ArrayList<>();
        List<Fr> values = new ArrayList<>(List.of(opening.data().leaf()));
        addPath(values, "the data", opening.data(), Collections.nCopies(size.log2Nodes(), 2), own.node());
        for (Column parent : Iterables.concat(columns.drgParents(), columns.expanderParents())) {
            String name = parentName(parents.size());
            requireCount(name, "labels", parent.labels(), size.layers());
            if (!parent.path().root().equals(roots.commC())) {
                throw new InvalidInputException(
                        "the paths of %s and %s state different values of comm_c".formatted(name, OWN_COLUMN));
            }
            values.addAll(parent.labels());
            addPath(values, name, parent.path(), arities, parent.node());
            parents.add(parent.node());
        }
        addPath(values, "the replica", opening.replica(), arities, own.node());
        addPath(values, OWN_COLUMN, own.path(), arities, own.node());
        if (!opening.data()
                .leaf()
                .plus(own.labels().getLast())
                .equals(opening.replica().leaf())) {
            throw new InvalidInputException("the replica's leaf is not the data's leaf plus the last label");
        }

        challenge = new Challenge(own.node(), parents);
        advice = PackedElements.copyOf(values);
    }

    public static String parentName(int parent) {
        return parent < DRG_DEGREE ? "DRG parent " + parent : "expander parent " + (parent - DRG_DEGREE);
    }

    /** The nodes that are opened. */
    public Challenge challenge() {
        return challenge;
    }

    public Roots roots() {
        return roots;
    }

    public List<Fr> advice() {
        return advice;
    }

    private static void addPath(List<Fr> values, String owner, MerklePath path, List<Integer> arities, long node) {
        String name = "the path of " + owner;
        long reached = path.node(name, arities);
        path.addLevelsTo(values);
        if (reached != node) {
            throw new InvalidInputException("%s leads to node %d, but its column is that of node %s"
                    .formatted(name, reached, Long.toUnsignedString(node)));
        }
    }

    private static void requireCount(String owner, String things, List<?> found, int expected) {
        if (found.size() != expected) {
            throw new InvalidInputException("%s has %d %s, not %d".formatted(owner, found.size(), things, expected));
        }
    }
}
