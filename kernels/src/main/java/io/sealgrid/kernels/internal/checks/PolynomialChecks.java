package io.sealgrid.kernels.internal.checks;

import static java.util.Objects.requireNonNull;

import io.sealgrid.kernels.cpu.Ntt;
import io.sealgrid.kernels.internal.circuit.RowTables;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.quotient.Quotient;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.RowEvaluator;
import io.sealgrid.proofs.r1cs.Side;
import io.sealgrid.proofs.r1cs.Witness;
import io.sealgrid.proofs.r1cs.WitnessSolver;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Compares the GPU's row values and quotient with the CPU's. */
public final class PolynomialChecks {
    private PolynomialChecks() {}

    public static void rows(CheckBench bench, Circuit circuit, Assignment assignment) {
        MemorySegment memory = bench.allocate(Witness.bytes(circuit));
        Witness witness = Witness.in(circuit, memory);
        WitnessSolver.solve(circuit, assignment, witness, Runnable::run);
        RowTables.OnDevice tables = new RowTables(circuit).place(bench.session);
        tables.load(bench.stream);
        DeviceBuffer values = bench.session.take((long) Fr.BYTES << circuit.log2Domain());
        for (Side side : Side.values()) {
            tables.evaluate(bench.stream, side, bench.upload(memory), values);
            MemorySegment expected = bench.allocate(values.bytes());
            RowEvaluator.evaluate(witness, side, expected);
            CheckBench.requireSameBytes(bench.download(values), expected, Fr.BYTES, "the rows of " + side);
        }
    }

    /** Sizes of one, two and (from 2^20 on) three passes, with and without the fine twiddles. */
    public static void quotients(CheckBench bench, int maxLog2Size) {
        for (int log2Size : List.of(1, 2, 5, 10, 11, maxLog2Size - 1, maxLog2Size)) {
            Supplier<Fr> extreme = () -> Fr.of(bench.random.nextInt(-1, 2));
            quotient(bench, log2Size, 0, () -> Fr.random(bench.random));
            quotient(bench, log2Size, 3, extreme);
        }
    }

    private static void quotient(CheckBench bench, int log2Size, int fineBits, Supplier<Fr> values) {
        int size = 1 << log2Size;
        MemorySegment a = bench.vector(size, _ -> values.get());
        MemorySegment b = bench.vector(size, _ -> values.get());
        MemorySegment c = bench.vector(size, i -> Fr.read(a, i).times(Fr.read(b, i)));
        Map<Side, MemorySegment> sides = Map.of(Side.A, a, Side.B, b, Side.C, c);

        Quotient quotient = new Quotient(log2Size, fineBits, bench.session);
        quotient.load(bench.stream);
        DeviceBuffer result = bench.session.take(a.byteSize());
        quotient.compute(
                bench.timeline,
                (side, buffer) -> bench.stream.uploadNow(requireNonNull(sides.get(side)), buffer),
                result,
                bench.session.take(a.byteSize()));
        MemorySegment actual = bench.download(result);

        try (Ntt ntt = new Ntt(log2Size, bench.workers)) {
            ntt.quotient(a, b, c);
        }
        MemorySegment expected = bench.vector(
                size,
                i -> Fr.read(a, Integer.reverse(i) >>> (Integer.SIZE - log2Size))
                        .plain());
        CheckBench.requireSameBytes(actual, expected, Fr.BYTES, "the quotient of size 2^" + log2Size);
    }
}
