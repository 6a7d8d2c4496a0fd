package io.sealgrid.kernels.internal.circuit;

import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuEvent;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.Timeline;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Witness;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.Executor;

/** How a circuit's witness gets into the device's memory. */
public sealed interface WitnessFeed permits HostWitness, DeviceWitness {
    /** The pinned memory that a partition needs for it. */
    static long hostBytes(Circuit circuit) {
        return circuit.hasFormulas() ? DeviceWitness.hostBytes(circuit) : Witness.bytes(circuit);
    }

    void load(GpuStream stream);

    /** Writes the host's share. The result has at least the bits. */
    Witness prepare(Assignment assignment, MemorySegment host, Executor pool);

    /** Kernels that are queued after this find the whole witness, laid out as by {@link Witness#in}. */
    void feed(Timeline timeline, Assignment assignment, MemorySegment host, DeviceBuffer witness, GpuEvent witnessFree);
}
