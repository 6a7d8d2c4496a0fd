package io.sealgrid.proofs.input;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.input.PackedOpening.Roots;
import io.sealgrid.proofs.porep.SealStatement;
import io.sealgrid.proofs.r1cs.Assignment;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.RandomAccess;

/** The partitions of a checked job. Each is unpacked when it is asked for. */
final class PackedPartitions extends AbstractList<Assignment> implements RandomAccess {
    private final SealStatement statement;
    private final List<List<PackedOpening>> partitions;

    PackedPartitions(SealStatement statement, List<List<PackedOpening>> partitions) {
        this.statement = statement;
        this.partitions = partitions;
    }

    @Override
    public Assignment get(int partition) {
        List<PackedOpening> openings = partitions.get(partition);
        Roots roots = openings.getFirst().roots();
        List<Fr> advice = new ArrayList<>(List.of(roots.commRLast(), roots.commC()));
        openings.forEach(opening -> opening.addAdviceTo(advice));
        return new Assignment(statement.publicInputs(partition), advice);
    }

    @Override
    public int size() {
        return partitions.size();
    }
}
