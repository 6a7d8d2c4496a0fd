package io.sealgrid.proofs.testing;

import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Witness;
import io.sealgrid.proofs.r1cs.WitnessSolver;
import java.lang.foreign.Arena;
import java.util.concurrent.ForkJoinPool;

/** Solves circuits for tests. */
public final class Witnesses {
    private Witnesses() {}

    public static Witness solve(Circuit circuit, Assignment assignment) {
        Witness witness = Witness.allocate(circuit, Arena.ofAuto());
        WitnessSolver.solve(circuit, assignment, witness, ForkJoinPool.commonPool());
        return witness;
    }
}
