package io.sealgrid.proofs.sector;

import io.sealgrid.proofs.Api;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The sector sizes that have registered proofs, in the order of their numbers. */
@Api
public enum SectorSize {
    KIB_2("2KiB", 11),
    MIB_8("8MiB", 23),
    MIB_512("512MiB", 29),
    GIB_32("32GiB", 35),
    GIB_64("64GiB", 36);

    private static final int LOG2_NODE_BYTES = 5;

    private final String label;
    private final int log2Bytes;

    SectorSize(String label, int log2Bytes) {
        this.label = label;
        this.log2Bytes = log2Bytes;
    }

    public long bytes() {
        return 1L << log2Bytes;
    }

    /** The number of 32-byte nodes. */
    public long nodes() {
        return 1L << log2Nodes();
    }

    public int log2Nodes() {
        return log2Bytes - LOG2_NODE_BYTES;
    }

    /** The layers of labels that sealing stacks. */
    public int layers() {
        return isProduction() ? 11 : 2;
    }

    /** The challenges in one partition of a PoRep. */
    public int challengesPerPartition() {
        return isProduction() ? 18 : 2;
    }

    /** Whether mainnet accepts this size; the others are for test networks. */
    public boolean isProduction() {
        return this == GIB_32 || this == GIB_64;
    }

    /** The arity of each level of the Poseidon trees, from the leaves up. A 64 GiB sector has a binary top. */
    public List<Integer> treeArities() {
        List<Integer> arities = new ArrayList<>(Collections.nCopies(log2Nodes() / 3, 8));
        if (this == GIB_64) {
            arities.add(2);
        }
        return List.copyOf(arities);
    }

    /** Such as {@code 32GiB}. */
    @Override
    public String toString() {
        return label;
    }
}
