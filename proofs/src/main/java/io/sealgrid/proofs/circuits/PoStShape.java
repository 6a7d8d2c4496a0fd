package io.sealgrid.proofs.circuits;

import io.sealgrid.proofs.sector.SectorSize;

/**
 * What one partition of a proof of spacetime holds.
 *
 * @param sectors the places for sectors; a short partition repeats its last sector
 * @param challenges of each place
 */
public record PoStShape(SectorSize size, int sectors, int challenges) {
    /** The sectors of a partition are as many as fit 2^27 rows. */
    public static PoStShape window(SectorSize size) {
        int sectors = switch (size) {
            case KIB_2, MIB_8, MIB_512 -> 2;
            case GIB_32 -> 2349;
            case GIB_64 -> 2300;
        };
        return new PoStShape(size, sectors, 10);
    }

    /** The one sector that is challenged takes a place of its own for each challenge. */
    public static PoStShape winning(SectorSize size) {
        return new PoStShape(size, 66, 1);
    }
}
