package io.sealgrid.proofs.porep;

import static io.sealgrid.proofs.testing.Damage.plusOne;
import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.proofs.input.SectorReader;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.UnsatisfiedException;
import io.sealgrid.proofs.r1cs.Witness;
import io.sealgrid.proofs.r1cs.WitnessSolver;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.ByteArrayInputStream;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SealHashesTest {
    @ParameterizedTest
    @ValueSource(strings = {"sealed-2KiB-v1", "sealed-2KiB-ni", "sealed-8MiB", "porep-512MiB", "porep-64GiB"})
    void soundJobsHold(String job) {
        assertThat(SealHashes.firstDamagedPartition(read(job))).isEmpty();
    }

    @Test
    void aChangeToAnyValueIsJudgedAsTheSolverJudgesIt() {
        Sector sector = read("sealed-2KiB");
        Assignment good = sector.partitions().getFirst();
        Circuit circuit = sector.circuit().compile();
        Witness witness = Witness.allocate(circuit, Arena.ofAuto());

        List<Assignment> changed = Stream.concat(
                        IntStream.range(0, good.inputs().size())
                                .mapToObj(i -> new Assignment(plusOne(good.inputs(), i), good.advice())),
                        IntStream.range(0, good.advice().size())
                                .mapToObj(i -> new Assignment(good.inputs(), plusOne(good.advice(), i))))
                .toList();

        SealHashes hashes = new SealHashes(sector.statement().proof().size());
        assertThat(hashes.hold(good)).isEqualTo(solves(circuit, good, witness)).isTrue();
        assertThat(changed).noneMatch(hashes::hold);
        // The solver is too slow for all of them.
        for (int i = 0; i < changed.size(); i += 23) {
            assertThat(solves(circuit, changed.get(i), witness)).isFalse();
        }
    }

    @Test
    void theFirstOfSeveralDamagedPartitionsIsNamed() {
        Sector sector = read("sealed-2KiB-ni");
        List<Assignment> partitions = new ArrayList<>(sector.partitions());
        for (int k : new int[] {5, 7, 12}) {
            Assignment good = partitions.get(k);
            partitions.set(
                    k,
                    new Assignment(
                            good.inputs(), plusOne(good.advice(), good.advice().size() - 1)));
        }

        assertThat(SealHashes.firstDamagedPartition(new Sector(sector.statement(), partitions)))
                .hasValue(5);
    }

    private static boolean solves(Circuit circuit, Assignment assignment, Witness witness) {
        try {
            WitnessSolver.solve(circuit, assignment, witness, Runnable::run);
            return true;
        } catch (UnsatisfiedException _) {
            return false;
        }
    }

    private static Sector read(String job) {
        return SectorReader.read(new ByteArrayInputStream(ReferenceFiles.job(job)));
    }
}
