package io.sealgrid.kernels.internal.derive;

import io.sealgrid.kernels.cpu.Ntt;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.host.MemoryBlock;
import io.sealgrid.proofs.host.Workers;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Instance;
import io.sealgrid.proofs.r1cs.Matrix;
import io.sealgrid.proofs.r1cs.Side;
import java.lang.foreign.MemorySegment;
import java.security.SecureRandom;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;

/**
 * The vectors of field elements that deriving needs: the slope of the shift u, and the weights of the final check. For
 * any rho over the rows and w over the variables, with b = Bw and c = Cw, a right key has
 *
 * <pre>
 * h . s + l . w = basis . rho + l' . w, where s = ifft(n rho + u slope(b) + slope(u) b - slope(c))
 * </pre>
 *
 * The check shares no step with the derivation, and random weights make it fail for any wrong point.
 */
final class DerivationScalars implements AutoCloseable {
    private static final int TASK = 1 << 16;
    private static final int INSTANCES_A_TASK = 16;

    private final Circuit circuit;
    private final BitSet shifted;
    private final long size;
    private final MemoryBlock rho;
    private final MemoryBlock w;
    private final MemoryBlock s;
    private final MemoryBlock slopeOfShift;

    /** One processor is left to the thread that feeds the device. */
    private final Workers workers = new Workers(Math.max(1, Workers.all().threads() - 1));

    DerivationScalars(Circuit circuit, BitSet shifted) {
        this.circuit = circuit;
        this.shifted = shifted;
        size = 1L << circuit.log2Domain();
        rho = MemoryBlock.allocate((long) circuit.rows() * Fr.BYTES);
        w = MemoryBlock.allocate((long) circuit.variables() * Fr.BYTES);
        s = MemoryBlock.allocate(size * Fr.BYTES);
        slopeOfShift = MemoryBlock.allocate(size * Fr.BYTES);
    }

    /** The four vectors, one for the values of the rows, and the twiddles. */
    static long peakBytes(Circuit circuit) {
        return ((4L << circuit.log2Domain()) + circuit.rows() + circuit.variables()) * Fr.BYTES;
    }

    /** Takes up to seven NTTs on the CPU. */
    void compute() {
        randomize(rho.segment());
        randomize(w.segment());
        MemorySegment sum = s.segment();
        try (Ntt ntt = new Ntt(circuit.log2Domain(), workers)) {
            evaluate(Side.C, sum);
            ntt.slope(sum);
            Fr n = Fr.of(size);
            MemorySegment ofRows = rho.segment();
            set(sum, i -> (i < circuit.rows() ? n.times(Fr.read(ofRows, i)) : Fr.ZERO).minus(Fr.read(sum, i)));
            if (!shifted.isEmpty()) {
                addShift(ntt, sum);
            }
            ntt.inverse(sum);
        }
    }

    MemorySegment rho() {
        return rho.segment();
    }

    MemorySegment w() {
        return w.segment();
    }

    /** Without its last entry, for which h has no point. */
    MemorySegment s() {
        return s.segment().asSlice(0, (size - 1) * Fr.BYTES);
    }

    MemorySegment slopeOfShift() {
        return slopeOfShift.segment();
    }

    @Override
    public void close() {
        List.of(rho, w, s, slopeOfShift).forEach(MemoryBlock::close);
    }

    private void addShift(Ntt ntt, MemorySegment sum) {
        MemorySegment slope = slopeOfShift.segment();
        set(slope, i -> shifted.get(i) ? Fr.ONE : Fr.ZERO);
        ntt.slope(slope);
        try (MemoryBlock values = MemoryBlock.allocate(size * Fr.BYTES)) {
            MemorySegment b = values.segment();
            evaluate(Side.B, b);
            set(sum, i -> Fr.read(sum, i).plus(Fr.read(slope, i).times(Fr.read(b, i))));
            ntt.slope(b);
            set(sum, i -> shifted.get(i) ? Fr.read(sum, i).plus(Fr.read(b, i)) : Fr.read(sum, i));
        }
    }

    /** Any number below 2^254 is the Montgomery form of some element. The check is against faults, not forgers. */
    private void randomize(MemorySegment vector) {
        SecureRandom seeds = new SecureRandom();
        workers.forRanges(vector.byteSize() / Fr.BYTES, TASK, (from, to) -> {
            SplittableRandom random = new SplittableRandom(seeds.nextLong());
            for (long i = from; i < to; i++) {
                new Fr(random.nextLong(), random.nextLong(), random.nextLong(), random.nextLong() >>> 2)
                        .write(vector, i);
            }
        });
    }

    private void evaluate(Side side, MemorySegment values) {
        workers.forRanges(
                circuit.instances().size(),
                INSTANCES_A_TASK,
                (from, to) -> circuit.instances()
                        .subList((int) from, (int) to)
                        .forEach(instance -> evaluate(instance, side, values)));
    }

    private void evaluate(Instance instance, Side side, MemorySegment values) {
        Matrix matrix = instance.template().matrix(side);
        List<Fr> coefficients = instance.template().coefficients();
        MemorySegment variables = w.segment();
        for (int row = 0; row < matrix.rows(); row++) {
            Fr sum = Fr.ZERO;
            for (int term = matrix.firstTerm(row); term < matrix.firstTerm(row + 1); term++) {
                Fr variable = Fr.read(variables, instance.variable(matrix.variable(term)));
                sum = sum.plus(variable.times(coefficients.get(matrix.coefficientId(term))));
            }
            sum.write(values, instance.firstRow() + row);
        }
    }

    private void set(MemorySegment vector, IntFunction<Fr> value) {
        workers.forRanges(size, TASK, (from, to) -> {
            for (int i = (int) from; i < to; i++) {
                value.apply(i).write(vector, i);
            }
        });
    }
}
