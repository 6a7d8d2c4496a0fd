package io.sealgrid.proofs.input;

import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.porep.Sector;
import io.sealgrid.proofs.r1cs.Fingerprints;
import io.sealgrid.proofs.r1cs.RowEvaluator;
import io.sealgrid.proofs.r1cs.Witness;
import io.sealgrid.proofs.testing.ReferenceFiles;
import io.sealgrid.proofs.testing.ReferenceFiles.PartitionAnswer;
import io.sealgrid.proofs.testing.SharedFiles;
import io.sealgrid.proofs.testing.Witnesses;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReferenceWitnessTest {
    static Stream<String> jobs() {
        return Stream.of(
                        ReferenceFiles.SEALED_JOBS,
                        ReferenceFiles.FABRICATED_JOBS,
                        ReferenceFiles.FULL_SIZE_JOBS,
                        ReferenceFiles.REQUEST_JOBS,
                        ReferenceFiles.FULL_WINDOW_JOBS)
                .flatMap(List::stream);
    }

    @ParameterizedTest
    @MethodSource("jobs")
    void everyAnsweredPartitionHasFilecoinsWitness(String job) {
        ProofJob sector = ReferenceFiles.readJob(job);
        List<PartitionAnswer> answers = ReferenceFiles.jobAnswers(job);

        assertThat(answers).isNotEmpty();
        for (PartitionAnswer answer : answers) {
            assertThat(sector.circuit()).hasToString(answer.circuit());
            assertThat(Fingerprints.ofWitness(solve(sector, answer.partition())))
                    .as("partition %d", answer.partition())
                    .hasToString(answer.witnessFingerprint());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"window-2KiB-padded", "winning-64GiB", "snap-2KiB"})
    void theShortcutsOfAWitnessSatisfyEveryRow(String name) {
        RowEvaluator.check(solve(ReferenceFiles.readJob(name), 0));
    }

    @Test
    void aSectorSealedByOthersNamesItselfAndSatisfiesEveryRow() {
        Sector sector = SectorReader.read(SharedFiles.path("public-data/8MiB-f01006-s1498.c2input.bincode"));

        assertThat(sector).hasToString("sector 1498 of f01006 (StackedDrg8MiBV1_1)");
        RowEvaluator.check(solve(sector, 0));
    }

    private static Witness solve(ProofJob sector, int partition) {
        return Witnesses.solve(sector.circuit().compile(), sector.partitions().get(partition));
    }
}
