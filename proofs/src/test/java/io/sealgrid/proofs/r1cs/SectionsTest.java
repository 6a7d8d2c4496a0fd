package io.sealgrid.proofs.r1cs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.LaneSum;
import io.sealgrid.proofs.gadgets.Numbers;
import io.sealgrid.proofs.gadgets.PlainPoseidon;
import io.sealgrid.proofs.gadgets.Poseidon;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SectionsTest {
    private static final int SECTIONS = Sections.MIN_SECTIONS + 1;
    private static final int HASHES = 2;

    @BeforeAll
    static void needsVectors() {
        assumeTrue(LaneSum.isFast(), "this CPU has no fused multiply-add");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 8, 11})
    void sectionsInStepGetTheWitnessThatTheyGetAlone(int arity) {
        Circuit circuit = hashes(arity);
        List<Fr> advice = advice(arity);
        Witness alone = solve(circuit, advice, SECTIONS);

        for (int threads : new int[] {1, 5}) {
            Witness inStep = solve(circuit, advice, threads);

            assertThat(inStep.fields().mismatch(alone.fields())).isEqualTo(-1);
            assertThat(inStep.bits().mismatch(alone.bits())).isEqualTo(-1);
        }
    }

    @Test
    void theFirstBrokenSectionIsNamedThoughALaterOneBreaksSooner() {
        List<Fr> advice = advice(2);
        advice.set(3 * (5 * HASHES + 1), Fr.ONE);
        advice.set(3 * (9 * HASHES), Fr.ONE);

        assertThatThrownBy(() -> solve(hashes(2), advice, 1))
                .isInstanceOf(UnsatisfiedException.class)
                .hasMessageContaining("section 5: hash 1 is wrong");
    }

    @ParameterizedTest
    @CsvSource({"2349, 15, 15", "2349, 2, 16", "257, 2, 2", "2349, 128, 2349", "66, 1, 66", "18, 1, 18", "0, 4, 0"})
    void threadsGetEvenSharesUnlessSectionsAreFew(int sections, int threads, int groups) {
        List<Instance> section = hashes(2).instances().subList(0, 1);

        assertThat(Sections.group(Collections.nCopies(sections, section), threads))
                .hasSize(groups)
                .flatMap(Sections::members)
                .hasSize(sections);
    }

    @Test
    void unlikeSectionsRunAlone() {
        List<Instance> instances = hashes(2).instances();
        List<List<Instance>> sections = new ArrayList<>(Collections.nCopies(SECTIONS, instances.subList(0, 1)));
        sections.set(7, instances.subList(1, 2));

        assertThat(Sections.group(sections, 1)).hasSize(SECTIONS);
    }

    /** Each section checks some hashes against the advice, and takes their bits. */
    private static Circuit hashes(int arity) {
        CircuitBuilder circuit = new CircuitBuilder();
        for (int section = 0; section < SECTIONS; section++) {
            circuit.section("section " + section, () -> {
                for (int i = 0; i < HASHES; i++) {
                    circuit.about("hash " + i);
                    Num hash = Poseidon.hash(circuit, Numbers.advice(circuit, arity));
                    Numbers.bits(circuit, hash, Fr.BITS);
                    Numbers.requireEqual(circuit, hash, Numbers.advice(circuit), "is wrong");
                }
            });
        }
        return circuit.build("hashes");
    }

    private static List<Fr> advice(int arity) {
        Random random = new Random(arity);
        PlainPoseidon poseidon = new PlainPoseidon(arity);
        List<Fr> advice = new ArrayList<>();
        for (int i = 0; i < SECTIONS * HASHES; i++) {
            List<Fr> preimage =
                    Stream.generate(() -> Fr.random(random)).limit(arity).toList();
            advice.addAll(preimage);
            advice.add(poseidon.hash(preimage));
        }
        return advice;
    }

    private static Witness solve(Circuit circuit, List<Fr> advice, int threads) {
        Witness witness = Witness.allocate(circuit, Arena.ofAuto());
        WitnessSolver.solve(circuit, new Assignment(List.of(), advice), witness, Runnable::run, threads);
        return witness;
    }
}
