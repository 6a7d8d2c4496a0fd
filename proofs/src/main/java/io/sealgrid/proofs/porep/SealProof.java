package io.sealgrid.proofs.porep;

import io.sealgrid.proofs.Api;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.sector.SectorSize;
import java.util.Arrays;
import java.util.List;

/** One of the chain's registered seal proofs. All versions of a size share one circuit. */
@Api
public record SealProof(Version version, SectorSize size) {
    /** How the graph is wired and the challenges are drawn, in the order of the proofs' numbers. */
    public enum Version {
        V1("V1"),
        V1_1("V1_1"),
        /** FIP-0059. */
        SYNTHETIC("V1_1_Feat_SyntheticPoRep"),
        /** FIP-0090. The chain takes only an aggregate of its partition proofs. */
        NON_INTERACTIVE("V1_2_Feat_NonInteractivePoRep");

        private final String suffix;

        Version(String suffix) {
            this.suffix = suffix;
        }
    }

    private static final List<SealProof> ALL = Arrays.stream(Version.values())
            .flatMap(version -> Arrays.stream(SectorSize.values()).map(size -> new SealProof(version, size)))
            .toList();

    /** All 20, in the order of their numbers. */
    public static List<SealProof> all() {
        return ALL;
    }

    public static SealProof ofNumber(long number) {
        if (number < 0 || number >= ALL.size()) {
            throw new InvalidInputException("%s is not the number of a registered seal proof: they go from 0 to %d"
                    .formatted(Long.toUnsignedString(number), ALL.size() - 1));
        }
        return ALL.get((int) number);
    }

    /** The inverse of {@link #name}. */
    public static SealProof ofName(String name) {
        return ALL.stream()
                .filter(proof -> proof.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(
                        Quoting.quote(name) + " is not a registered seal proof, such as StackedDrg32GiBV1_1"));
    }

    /** The number on the chain. */
    public int number() {
        return ALL.indexOf(this);
    }

    /** The name in Filecoin's files, such as {@code StackedDrg32GiBV1_1}. */
    public String name() {
        return "StackedDrg" + size + version.suffix;
    }

    public int partitions() {
        if (version == Version.NON_INTERACTIVE) {
            return size.isProduction() ? 126 : 13;
        }
        return size.isProduction() ? 10 : 1;
    }

    /** If not, the chain takes only an aggregate of the partition proofs. */
    public boolean isInteractive() {
        return version != Version.NON_INTERACTIVE;
    }

    /** For callers that pass the partition proofs on to the chain as they are. */
    public void requireInteractive() {
        if (!isInteractive()) {
            throw new InvalidInputException(name() + " is a non-interactive PoRep: the chain takes only its aggregate");
        }
    }

    public CircuitId circuit() {
        return CircuitId.porep(size);
    }

    @Override
    public String toString() {
        return name();
    }

    /** Ties replica ids and the graph to this proof: its number, little-endian, in 32 bytes. */
    byte[] porepId() {
        byte[] id = new byte[32];
        id[0] = (byte) number();
        return id;
    }
}
