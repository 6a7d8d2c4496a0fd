package io.sealgrid.proofs.post;

import io.sealgrid.proofs.circuits.PoStCircuit;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.UnsatisfiedException;
import io.sealgrid.proofs.r1cs.Witness;
import io.sealgrid.proofs.r1cs.WitnessSolver;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Hashes sectors' paths one sector at a time, with the circuit's own gadgets, so that no fault hides another. */
public final class OpeningCheck {
    private static final Map<PoStProof, Circuit> CIRCUITS = new ConcurrentHashMap<>();

    private OpeningCheck() {}

    /**
     * The cause for each bad sector, by its number. It runs on the common pool.
     *
     * @param openings as {@link PoStJob} takes them, by the index of their sector in the statement
     */
    public static SortedMap<Long, String> faults(PoStStatement statement, Map<Integer, List<Fr>> openings) {
        Circuit circuit = CIRCUITS.computeIfAbsent(
                statement.proof(), proof -> PoStCircuit.oneSector(proof.size(), proof.challengesPerSector()));
        SortedMap<Long, String> faults = Collections.synchronizedSortedMap(new TreeMap<>(Long::compareUnsigned));
        List.copyOf(openings.entrySet()).parallelStream().forEach(opening -> {
            PoStStatement.Replica sector = statement.sectors().get(opening.getKey());
            List<Fr> inputs = new ArrayList<>(List.of(sector.commR()));
            statement.challenges(opening.getKey()).forEach(node -> inputs.add(Fr.of(node)));
            try (Arena arena = Arena.ofConfined()) {
                Witness witness = Witness.allocate(circuit, arena);
                WitnessSolver.solve(circuit, new Assignment(inputs, opening.getValue()), witness, Runnable::run);
            } catch (UnsatisfiedException bad) {
                faults.put(sector.number(), bad.reason());
            }
        });
        return new TreeMap<>(faults);
    }
}
