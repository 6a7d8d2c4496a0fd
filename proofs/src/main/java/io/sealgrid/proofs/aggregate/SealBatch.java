package io.sealgrid.proofs.aggregate;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.sealgrid.proofs.Api;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.internal.snarkpack.Binding;
import io.sealgrid.proofs.porep.SealProof;
import io.sealgrid.proofs.porep.SealStatement;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Sectors that are committed by one aggregate, in the order of the chain's message, and perhaps their proofs. Immutable.
 *
 * <p>A batch is refused with an {@link InvalidInputException} if it is empty, mixes miners or seal proofs, has a sector
 * twice, or is larger than the chain takes: 819 sectors, or 65 non-interactive ones.
 */
@Api
public final class SealBatch {
    /** From runtime/src/runtime/policy.rs of github.com/filecoin-project/builtin-actors. */
    private static final int MAX_SECTORS = 819;

    private static final int MAX_NON_INTERACTIVE_SECTORS = 65;

    private final List<SealStatement> sectors;
    private final List<byte[]> proofs;
    private final AggregateVersion version;

    private SealBatch(List<SealStatement> sectors, List<byte[]> proofs, AggregateVersion version) {
        this.sectors = sectors;
        this.proofs = proofs;
        this.version = version;
    }

    /** A batch of version 2 without proofs, which is enough to verify an aggregate. */
    public static SealBatch of(List<SealStatement> sectors) {
        List<SealStatement> copy = List.copyOf(sectors);
        check(copy);
        return new SealBatch(copy, List.of(), AggregateVersion.V2);
    }

    /**
     * The same sectors, ready to be aggregated.
     *
     * @param proofs for each sector, its partition proofs end to end
     */
    public SealBatch withProofs(List<byte[]> proofs) {
        if (proofs.size() != sectors.size()) {
            throw new InvalidInputException(
                    "the batch has %d sectors, but proofs for %d".formatted(sectors.size(), proofs.size()));
        }
        return new SealBatch(sectors, proofs.stream().map(byte[]::clone).toList(), version);
    }

    public SealBatch withVersion(AggregateVersion version) {
        return new SealBatch(sectors, proofs, version);
    }

    public List<SealStatement> sectors() {
        return sectors;
    }

    public AggregateVersion version() {
        return version;
    }

    /** The seal proof of every sector. */
    public SealProof sealProof() {
        return sectors.getFirst().proof();
    }

    /** Such as {@code 4 sectors of f01000 (StackedDrg32GiBV1_1)}. */
    @Override
    public String toString() {
        return "%d sector%s of %s (%s)"
                .formatted(
                        sectors.size(),
                        sectors.size() == 1 ? "" : "s",
                        sectors.getFirst().miner(),
                        sealProof());
    }

    /** Empty if there are none. */
    List<byte[]> proofs() {
        return proofs;
    }

    int partitions() {
        return sectors.size() * sealProof().partitions();
    }

    /** A non-interactive sector has no seed to bind. */
    Binding binding() {
        Hasher digest = Hashing.sha256().newHasher();
        for (SealStatement sector : sectors) {
            if (sector.proof().isInteractive()) {
                digest.putBytes(sector.seed().toBytes());
            }
            digest.putBytes(sector.commR().toBytes());
        }
        return new Binding(version == AggregateVersion.V1 ? 1 : 2, digest.hash());
    }

    private static void check(List<SealStatement> sectors) {
        if (sectors.isEmpty()) {
            throw new InvalidInputException("the batch has no sectors");
        }
        SealStatement first = sectors.getFirst();
        Set<Long> numbers = new HashSet<>();
        for (SealStatement sector : sectors) {
            if (!sector.miner().equals(first.miner())) {
                throw mixed("miners", first, first.miner(), sector, sector.miner());
            } else if (!sector.proof().equals(first.proof())) {
                throw mixed("seal proofs", first, first.proof(), sector, sector.proof());
            } else if (!numbers.add(sector.sector())) {
                throw new InvalidInputException("the batch has sector %s twice".formatted(numberOf(sector)));
            }
        }
        int most = first.proof().isInteractive() ? MAX_SECTORS : MAX_NON_INTERACTIVE_SECTORS;
        if (sectors.size() > most) {
            throw new InvalidInputException("the batch has %d sectors, but the chain takes at most %d of %s: split it"
                    .formatted(sectors.size(), most, first.proof()));
        }
    }

    private static InvalidInputException mixed(
            String what, SealStatement one, Object ofOne, SealStatement other, Object ofOther) {
        return new InvalidInputException("the batch mixes %s: sector %s is of %s, but sector %s of %s"
                .formatted(what, numberOf(one), ofOne, numberOf(other), ofOther));
    }

    private static String numberOf(SealStatement sector) {
        return Long.toUnsignedString(sector.sector());
    }
}
