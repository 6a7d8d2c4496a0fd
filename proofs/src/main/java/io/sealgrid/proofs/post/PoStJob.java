package io.sealgrid.proofs.post;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Suppliers;
import io.sealgrid.proofs.Api;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.PackedElements;
import io.sealgrid.proofs.job.LazyPartitions;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.r1cs.Assignment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A Window or Winning PoSt that is ready to be proved. */
@Api
public final class PoStJob implements ProofJob {
    private static final int COMMITMENTS = 2;

    private final PoStStatement statement;
    private final List<PackedElements> openings;
    private final Supplier<SortedMap<Long, String>> faults;

    /**
     * Joins a statement with its private values. {@code PoStReader} makes both from vanilla proofs.
     *
     * @param openings for each sector of the statement: comm_r_last and comm_c, then for each challenge the leaf and,
     *     for each level, the index and the siblings
     */
    public PoStJob(PoStStatement statement, List<List<Fr>> openings) {
        checkArgument(!openings.isEmpty(), "a PoSt needs a sector");
        checkArgument(openings.size() == statement.sectors().size(), "every sector needs one opening");
        List<PackedElements> packed =
                openings.stream().map(PackedElements::copyOf).toList();
        this.statement = statement;
        this.openings = packed;
        faults = Suppliers.memoize(() -> OpeningCheck.faults(
                statement, IntStream.range(0, packed.size()).boxed().collect(toMap(i -> i, packed::get))));
    }

    public PoStStatement statement() {
        return statement;
    }

    @Override
    public CircuitId circuit() {
        return statement.proof().circuit();
    }

    @Override
    public List<Assignment> partitions() {
        return new LazyPartitions(statement.partitions(), this::assignment);
    }

    @Override
    public List<Fr> publicInputs(int partition) {
        return statement.publicInputs(partition);
    }

    /** Such as {@code f01000/window/7}, after the first sector. */
    @Override
    public String label() {
        return "%s/%s/%s"
                .formatted(
                        statement.miner(),
                        statement.proof().isWinning() ? "winning" : "window",
                        Long.toUnsignedString(statement.sectors().getFirst().number()));
    }

    /** Hashes the paths of all sectors, on the common pool, and remembers the result. */
    public Optional<InvalidInputException> findBadSectors() {
        return faults.get().isEmpty()
                ? Optional.empty()
                : Optional.of(new BadSectorsException(faults.get(), openings.size(), List.of()));
    }

    /** A {@link BadSectorsException} for all the partitions. */
    @Override
    public InvalidInputException explain(InvalidInputException refusal) {
        return findBadSectors().orElse(refusal);
    }

    /** Such as {@code 2349 sectors of f01000 (StackedDrgWindow32GiBV1_1)}. */
    @Override
    public String toString() {
        return "%d sector%s of %s (%s)"
                .formatted(openings.size(), openings.size() == 1 ? "" : "s", statement.miner(), statement.proof());
    }

    /** Where a sector's challenges are spread over several places of the circuit, each repeats its commitments. */
    private Assignment assignment(int partition) {
        PoStProof proof = statement.proof();
        int places = proof.challengesPerSector() / proof.shape().challenges();
        List<List<Fr>> advice = new ArrayList<>();
        for (int sector : statement.sectorsIn(partition)) {
            PackedElements opening = openings.get(sector);
            int share = (opening.size() - COMMITMENTS) / places;
            for (int place = 0; place < places; place++) {
                advice.add(opening.subList(0, COMMITMENTS));
                advice.add(opening.subList(COMMITMENTS + place * share, COMMITMENTS + (place + 1) * share));
            }
        }
        return new Assignment(publicInputs(partition), PackedElements.concat(advice));
    }
}
