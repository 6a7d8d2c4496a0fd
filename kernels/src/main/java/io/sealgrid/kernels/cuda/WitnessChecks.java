package io.sealgrid.kernels.cuda;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Witness;
import io.sealgrid.proofs.r1cs.WitnessSolver;
import java.lang.foreign.MemorySegment;

/** Compares a witness that the GPU has computed with the CPU's. */
final class WitnessChecks {
    private WitnessChecks() {}

    static void formulas(CheckBench bench, Circuit circuit, Assignment assignment) {
        WitnessFeed feed = new DeviceWitness(circuit, FormulaTables.of(circuit), bench.session);
        feed.load(bench.stream);
        MemorySegment host = bench.allocate(WitnessFeed.hostBytes(circuit));
        DeviceBuffer witness = bench.session.take(Witness.bytes(circuit));
        feed.prepare(assignment, host, Runnable::run);
        feed.feed(bench.timeline, assignment, host, witness, bench.session.newEvent());

        MemorySegment expected = bench.allocate(witness.bytes());
        WitnessSolver.solve(circuit, assignment, Witness.in(circuit, expected), Runnable::run);
        CheckBench.requireSameBytes(bench.download(witness), expected, Fr.BYTES, "the witness of " + circuit);
    }
}
