package io.sealgrid.node.internal.prove;

import io.sealgrid.node.testproof.TestProof;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.circuits.UpdateShape;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.porep.SealProof;
import io.sealgrid.proofs.r1cs.Assignment;
import java.util.Collections;
import java.util.List;

/** A job for the benchmark: a circuit's bundled partition, as often as a sector has partitions. */
record BundledJob(CircuitId circuit, List<Assignment> partitions) implements ProofJob {
    static BundledJob of(CircuitId circuit) {
        int partitions = switch (circuit.kind()) {
            case POREP -> new SealProof(SealProof.Version.V1_1, circuit.size()).partitions();
            case SNAP -> new UpdateShape(circuit.size()).partitions();
            case WINDOW, WINNING -> 1;
        };
        return new BundledJob(circuit, Collections.nCopies(partitions, TestProof.partitionOf(circuit.toString())));
    }

    @Override
    public List<Fr> publicInputs(int partition) {
        return partitions.get(partition).inputs();
    }

    @Override
    public String label() {
        return "bundled";
    }

    /** For the report, which must say how this differs from a real job. */
    @Override
    public String toString() {
        boolean fewPaths =
                circuit.kind() == CircuitId.Kind.WINDOW && circuit.size().isProduction();
        return "a bundled partition%s%s; no file is parsed"
                .formatted(
                        fewPaths ? " whose sectors repeat 66 paths" : "",
                        partitions.size() > 1 ? ", proved " + partitions.size() + " times in full" : "");
    }
}
