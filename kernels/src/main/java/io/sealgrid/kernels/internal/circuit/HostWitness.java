package io.sealgrid.kernels.internal.circuit;

import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuEvent;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.Timeline;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Witness;
import io.sealgrid.proofs.r1cs.WitnessSolver;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.Executor;

/** The host makes the whole witness. */
record HostWitness(Circuit circuit) implements WitnessFeed {
    @Override
    public void load(GpuStream stream) {}

    @Override
    public Witness prepare(Assignment assignment, MemorySegment host, Executor pool) {
        Witness witness = Witness.in(circuit, host);
        WitnessSolver.solve(circuit, assignment, witness, pool);
        return witness;
    }

    @Override
    public void feed(
            Timeline timeline, Assignment assignment, MemorySegment host, DeviceBuffer witness, GpuEvent witnessFree) {
        timeline.upload("upload witness", host.asSlice(0, Witness.bytes(circuit)), witness, witnessFree);
    }
}
