package io.sealgrid.kernels.internal.circuit;

import io.sealgrid.kernels.internal.driver.ConstantTables;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.Kernel;
import io.sealgrid.proofs.internal.keys.RowShift;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Instance;
import io.sealgrid.proofs.r1cs.Template;
import io.sealgrid.proofs.r1cs.Witness;
import java.lang.foreign.MemorySegment;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A circuit's templates and instances, packed for the kernel that evaluates A, B and C. rows.cuh has the layout. */
public final class RowTables {
    private static final int THREADS = 256;

    private record Placed(DeviceBuffer blockInstances, DeviceBuffer instances, TermTables.OnDevice terms) {}

    private record EvaluateRows(
            DeviceBuffer values,
            int domain,
            int rows,
            int side,
            boolean multiply,
            DeviceBuffer bits,
            DeviceBuffer fields,
            Placed tables)
            implements Kernel {
        @Override
        public int threadsPerBlock() {
            return THREADS;
        }
    }

    private final Circuit circuit;
    private final MemorySegment blockTable;
    private final MemorySegment instanceTable;
    private final TermTables.Packed termTables;

    public RowTables(Circuit circuit, RowShift shift) {
        this.circuit = circuit;
        TermTables terms = new TermTables(circuit, Template::matrix, shift);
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
        blockTable = TermTables.pack(blockInstances);
        instanceTable = TermTables.pack(instances);
        termTables = terms.finish();
    }

    /** Once the tables are loaded, gives the rows of a witness that is laid out as by {@link Witness#in}. */
    public Function<DeviceBuffer, Rows> place(ConstantTables tables) {
        Placed placed = new Placed(tables.add(blockTable), tables.add(instanceTable), termTables.place(tables));
        int domain = 1 << circuit.log2Domain();
        return witness -> (stream, side, values, multiply) -> stream.launchFor(
                domain,
                new EvaluateRows(
                        values,
                        domain,
                        circuit.rows(),
                        TermTables.SIDES.indexOf(side),
                        multiply,
                        witness,
                        witness.from(Witness.bitBytes(circuit)),
                        placed));
    }
}
