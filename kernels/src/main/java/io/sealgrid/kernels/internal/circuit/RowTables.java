package io.sealgrid.kernels.internal.circuit;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.Tables;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Instance;
import io.sealgrid.proofs.r1cs.Side;
import io.sealgrid.proofs.r1cs.Template;
import io.sealgrid.proofs.r1cs.Witness;
import java.util.stream.IntStream;

/** A circuit's templates and instances, packed for the kernel that evaluates A, B and C. rows.cuh has the layout. */
public final class RowTables {
    private static final int THREADS = 256;

    private final Circuit circuit;
    private final Tables tables;

    public RowTables(Circuit circuit) {
        this.circuit = circuit;
        TermTables terms = new TermTables(circuit, Template::matrix);
        IntStream.Builder blockInstances = IntStream.builder();
        IntStream.Builder instances = IntStream.builder();
        int instanceCount = 0;
        int nextBlockRow = 0;
        for (Instance instance : circuit.instances()) {
            for (; nextBlockRow < instance.firstRow() + instance.template().rows(); nextBlockRow += THREADS) {
                blockInstances.add(instanceCount);
            }
            terms.describe(instance, instances.add(instance.firstRow()));
            instanceCount++;
        }
        IntStream.rangeClosed(0, TermTables.INSTANCE_INTS).forEach(_ -> instances.add(circuit.rows()));
        tables = terms.after(blockInstances, instances);
    }

    public OnDevice place(Allocator allocator) {
        return new OnDevice(circuit, tables.place(allocator));
    }

    /** The tables in one GPU's memory. */
    public record OnDevice(Circuit circuit, Tables.OnDevice tables) {
        public void load(GpuStream stream) {
            tables.load(stream);
        }

        /** Fills the whole domain from a witness that is laid out as by {@link Witness#in}. */
        public void evaluate(GpuStream stream, Side side, DeviceBuffer witness, DeviceBuffer values) {
            long domain = 1L << circuit.log2Domain();
            long[] arguments = tables.after(
                    values.address(),
                    domain,
                    circuit.rows(),
                    TermTables.SIDES.indexOf(side),
                    witness.address(),
                    witness.from(Witness.bitBytes(circuit)).address());
            stream.launchFor("evaluate_rows", domain, THREADS, arguments);
        }
    }
}
