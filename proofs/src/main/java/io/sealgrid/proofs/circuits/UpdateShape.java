package io.sealgrid.proofs.circuits;

import io.sealgrid.proofs.sector.SectorSize;
import java.util.Collections;
import java.util.List;

/**
 * How the update of a sector is cut up. Each partition covers an equal share of the nodes, and holds the top of its share
 * of the data's tree, the apex, in full. A challenge's path in that tree therefore ends at a leaf of the apex.
 */
public record UpdateShape(SectorSize size) {
    public int partitions() {
        return 1 << partitionBits();
    }

    /** The top bits of a node's number, which name its partition. */
    public int partitionBits() {
        return switch (size) {
            case KIB_2 -> 0;
            case MIB_8 -> 2;
            case MIB_512, GIB_32, GIB_64 -> 4;
        };
    }

    /** Of one partition. */
    public int challenges() {
        return size == SectorSize.KIB_2 || size == SectorSize.MIB_8 ? 10 : 86;
    }

    public int apexLeaves() {
        return 1 << apexLevels();
    }

    public int apexLevels() {
        return size == SectorSize.KIB_2 ? 3 : 7;
    }

    public int levelsBelowApex() {
        return size.log2Nodes() - partitionBits() - apexLevels();
    }

    /** The first public input: the partition's number, and above it one bit that picks among {@link #regionBits}. */
    public long selector(int partition) {
        // Filecoin always asks for the fourth choice, and marks the first one that equals it.
        return partition
                | 1L << (partitionBits() + regionBits().indexOf(regionBits().get(3)));
    }

    /** The choices for how many top bits of a node's number decide the factor with which its data is encoded. */
    List<Integer> regionBits() {
        return size == SectorSize.KIB_2 ? Collections.nCopies(6, 1) : List.of(7, 8, 9, 10, 11, 12);
    }
}
