package io.sealgrid.kernels.internal.prover;

import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.Timeline;
import io.sealgrid.kernels.internal.msm.PointFeed;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.r1cs.Circuit;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;

/** The sums over l, a and b, whose scalars are the witness. */
sealed interface WitnessSums permits SparseSums, DenseSums {
    /** What a partition has on the device until its sums are done. */
    record Buffers(DeviceBuffer masks, DeviceBuffer results) {}

    /** PoRep and SnapDeals are 99% bits, and PoSt is 99% field elements. */
    static boolean isDense(Circuit circuit) {
        return circuit.fields().size() > circuit.variables() / 2;
    }

    void load(GpuStream stream, Map<Section, PointFeed.Points> points);

    /** Queues the work that reads one partition's witness. */
    void queueOwn(Timeline timeline, List<Section> sections, DeviceBuffer witness, Buffers buffers);

    /** Queues the rest, for a batch of partitions. */
    void queueShared(Timeline timeline, List<Section> sections, List<Buffers> batch);

    /** From the host's copy of a partition's results. */
    Point read(Section section, MemorySegment results);
}
