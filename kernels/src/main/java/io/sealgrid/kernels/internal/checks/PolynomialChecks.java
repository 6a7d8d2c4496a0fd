package io.sealgrid.kernels.internal.checks;

import static java.util.Objects.requireNonNull;

import io.sealgrid.kernels.cpu.Ntt;
import io.sealgrid.kernels.internal.circuit.RowTables;
import io.sealgrid.kernels.internal.circuit.Rows;
import io.sealgrid.kernels.internal.driver.ConstantTables;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.quotient.CosetQuotient;
import io.sealgrid.kernels.internal.quotient.Quotient;
import io.sealgrid.kernels.internal.quotient.SlopeQuotient;
import io.sealgrid.kernels.internal.quotient.Transforms;
import io.sealgrid.kernels.internal.quotient.Workspace;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.internal.keys.RowShift;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.RowEvaluator;
import io.sealgrid.proofs.r1cs.Side;
import io.sealgrid.proofs.r1cs.Witness;
import io.sealgrid.proofs.r1cs.WitnessSolver;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Compares the GPU's row values and quotients with the CPU's. */
public final class PolynomialChecks {
    private PolynomialChecks() {}

    public static void rows(CheckBench bench, Circuit circuit, Assignment assignment) {
        MemorySegment memory = bench.allocate(Witness.bytes(circuit));
        Witness witness = Witness.in(circuit, memory);
        WitnessSolver.solve(circuit, assignment, witness, Runnable::run);
        ConstantTables tables = new ConstantTables(bench.session);
        Rows rows = new RowTables(circuit, RowShift.none()).place(tables).apply(bench.upload(memory));
        tables.load(bench.stream);
        DeviceBuffer values = bench.session.take((long) Fr.BYTES << circuit.log2Domain());
        for (Side side : Side.values()) {
            rows.evaluate(bench.stream, side, values, false);
            MemorySegment expected = bench.allocate(values.bytes());
            RowEvaluator.evaluate(witness, side, expected);
            CheckBench.requireSameBytes(bench.download(values), expected, Fr.BYTES, "the rows of " + side);
        }
    }

    /** Sizes of one, two and (from 2^20 on) three passes, with and without the fine twiddles. */
    public static void quotients(CheckBench bench, int maxLog2Size) {
        for (int log2Size : List.of(1, 2, 5, 10, 11, maxLog2Size - 1, maxLog2Size)) {
            Supplier<Fr> extreme = () -> Fr.of(bench.random.nextInt(-1, 2));
            quotients(bench, log2Size, 0, () -> Fr.random(bench.random));
            quotients(bench, log2Size, 3, extreme);
        }
    }

    private static void quotients(CheckBench bench, int log2Size, int fineBits, Supplier<Fr> values) {
        int size = 1 << log2Size;
        MemorySegment a = bench.vector(size, _ -> values.get());
        MemorySegment b = bench.vector(size, _ -> values.get());
        MemorySegment c = bench.vector(size, i -> Fr.read(a, i).times(Fr.read(b, i)));
        Map<Side, MemorySegment> sides = Map.of(Side.A, a, Side.B, b, Side.C, c);
        Transforms transforms = new Transforms(log2Size, fineBits, bench.session);
        Workspace workspace = Workspace.layOut(log2Size, 2, bench.session, bench::allocate);
        Function<Quotient, MemorySegment> onGpu = quotient -> {
            quotient.load(bench.stream);
            quotient.compute(
                    bench.timeline,
                    (stream, side, buffer, _) -> stream.uploadNow(requireNonNull(sides.get(side)), buffer));
            return bench.download(workspace.result());
        };
        MemorySegment slopes = onGpu.apply(new SlopeQuotient(transforms, workspace, bench.session));
        MemorySegment coefficients = onGpu.apply(new CosetQuotient(transforms, workspace, bench.session));

        try (Ntt ntt = new Ntt(log2Size, bench.workers)) {
            CheckBench.requireSameBytes(slopes, slopes(bench, ntt, a, b), Fr.BYTES, "the slopes of size 2^" + log2Size);
            ntt.quotient(a, b, c);
        }
        MemorySegment expected = bench.vector(
                size,
                i -> Fr.read(a, Integer.reverse(i) >>> (Integer.SIZE - log2Size))
                        .plain());
        CheckBench.requireSameBytes(coefficients, expected, Fr.BYTES, "the quotient of size 2^" + log2Size);
    }

    /** As the GPU leaves them, which is times n^2 / 2^32. */
    private static MemorySegment slopes(CheckBench bench, Ntt ntt, MemorySegment a, MemorySegment b) {
        int size = (int) (a.byteSize() / Fr.BYTES);
        MemorySegment ofA = bench.allocate(a.byteSize()).copyFrom(a);
        MemorySegment ofB = bench.allocate(b.byteSize()).copyFrom(b);
        ntt.slope(ofA);
        ntt.slope(ofB);
        Fr scale = Fr.of(size).pow(2).times(Fr.of(1L << Integer.SIZE).inverse());
        return bench.vector(
                size,
                i -> Fr.read(a, i)
                        .times(Fr.read(ofB, i))
                        .plus(Fr.read(b, i).times(Fr.read(ofA, i)))
                        .times(scale));
    }
}
