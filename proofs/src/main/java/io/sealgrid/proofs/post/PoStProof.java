package io.sealgrid.proofs.post;

import io.sealgrid.proofs.Api;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.circuits.PoStShape;
import io.sealgrid.proofs.sector.SectorSize;
import java.util.Arrays;
import java.util.List;

/** One of the chain's registered proofs of spacetime. Both versions of Window PoSt share one circuit. */
@Api
public record PoStProof(Version version, SectorSize size) {
    /** In the order of the proofs' numbers. */
    public enum Version {
        WINNING,
        /** A sector's challenges depend on its place among all the sectors that are proved. */
        WINDOW_V1,
        /** FIP-0061: they do not. Filecoin's Rust code calls this V1_2. */
        WINDOW_V1_1
    }

    private static final List<PoStProof> ALL = Arrays.stream(Version.values())
            .flatMap(version -> Arrays.stream(SectorSize.values()).map(size -> new PoStProof(version, size)))
            .toList();

    public static PoStProof ofNumber(long number) {
        if (number < 0 || number >= ALL.size()) {
            throw new InvalidInputException("%s is not the number of a registered PoSt proof: they go from 0 to %d"
                    .formatted(Long.toUnsignedString(number), ALL.size() - 1));
        }
        return ALL.get((int) number);
    }

    /** The number on the chain. */
    public int number() {
        return ALL.indexOf(this);
    }

    public CircuitId circuit() {
        return new CircuitId(isWinning() ? CircuitId.Kind.WINNING : CircuitId.Kind.WINDOW, size);
    }

    public boolean isWinning() {
        return version == Version.WINNING;
    }

    /** The most sectors in one partition. */
    public int sectorsPerPartition() {
        return isWinning() ? 1 : shape().sectors();
    }

    /** The paths in one sector's vanilla proof. */
    public int challengesPerSector() {
        return shape().sectors() * shape().challenges() / sectorsPerPartition();
    }

    /** The name in Lotus and Curio, such as {@code StackedDrgWindow32GiBV1_1}. */
    @Override
    public String toString() {
        return "StackedDrg" + (isWinning() ? "Winning" : "Window") + size
                + (version == Version.WINDOW_V1_1 ? "V1_1" : "V1");
    }

    PoStShape shape() {
        return isWinning() ? PoStShape.winning(size) : PoStShape.window(size);
    }
}
