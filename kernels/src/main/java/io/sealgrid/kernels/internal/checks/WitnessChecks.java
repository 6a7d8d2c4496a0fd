package io.sealgrid.kernels.internal.checks;

import io.sealgrid.kernels.internal.circuit.DeviceWitness;
import io.sealgrid.kernels.internal.circuit.FormulaTables;
import io.sealgrid.kernels.internal.circuit.WitnessFeed;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Witness;
import io.sealgrid.proofs.r1cs.WitnessSolver;
import java.lang.foreign.MemorySegment;

/** Compares a witness that the GPU has computed with the CPU's. */
public final class WitnessChecks {
    private WitnessChecks() {}

    /** Once with a thread for each instance, as a large circuit gets, and once with warps for the small waves. */
    public static void formulas(CheckBench bench, Circuit circuit, Assignment assignment) {
        MemorySegment expected = bench.allocate(Witness.bytes(circuit));
        WitnessSolver.solve(circuit, assignment, Witness.in(circuit, expected), Runnable::run);
        FormulaTables formulas = FormulaTables.of(circuit);
        for (int maxWaveForWarps : new int[] {0, DeviceWitness.maxWaveForWarps(bench.gpu.card())}) {
            WitnessFeed feed = new DeviceWitness(circuit, formulas, maxWaveForWarps, bench.session);
            feed.load(bench.stream);
            MemorySegment host = bench.allocate(WitnessFeed.hostBytes(circuit));
            DeviceBuffer witness = bench.session.take(Witness.bytes(circuit));
            feed.prepare(assignment, host, Runnable::run);
            feed.feed(bench.timeline, assignment, host, witness, bench.session.newEvent());
            CheckBench.requireSameBytes(bench.download(witness), expected, Fr.BYTES, "the witness of " + circuit);
        }
    }
}
