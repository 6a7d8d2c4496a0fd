package io.sealgrid.kernels.cpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.sealgrid.kernels.Span;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.groth16.QuerySums;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.groth16.Srs;
import io.sealgrid.proofs.host.MemoryBlock;
import io.sealgrid.proofs.host.Workers;
import io.sealgrid.proofs.internal.keys.KeyLayout;
import io.sealgrid.proofs.internal.keys.RowShift;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Query;
import io.sealgrid.proofs.r1cs.RowEvaluator;
import io.sealgrid.proofs.r1cs.Side;
import io.sealgrid.proofs.r1cs.Witness;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** The sums of a proof, on the CPU. */
public final class CpuSums {
    private CpuSums() {}

    /** Tells {@code spans} when each stage ran. */
    public static QuerySums of(
            Srs srs, Witness witness, List<Section> sections, Workers workers, Consumer<Span> spans) {
        Point h = srs.isDerived() ? basisSum(srs, witness, workers, spans) : quotientSum(srs, witness, workers, spans);
        long start = System.nanoTime();
        QuerySums sums = QuerySums.of(h, sections, section -> witnessSum(srs, section, witness, workers));
        spans.accept(Span.since(start, "witness sums"));
        return sums;
    }

    /** The most off-heap memory that a proof takes, which is during the transforms: three vectors and the twiddles. */
    static long peakBytes(Circuit circuit) {
        return 4 * vectorBytes(circuit);
    }

    private static Point quotientSum(Srs srs, Witness witness, Workers workers, Consumer<Span> spans) {
        long bytes = vectorBytes(witness.circuit());
        long start = System.nanoTime();
        try (MemoryBlock a = MemoryBlock.allocate(bytes)) {
            try (MemoryBlock b = MemoryBlock.allocate(bytes);
                    MemoryBlock c = MemoryBlock.allocate(bytes)) {
                RowEvaluator.evaluate(witness, Side.A, a.segment());
                RowEvaluator.evaluate(witness, Side.B, b.segment());
                RowEvaluator.evaluate(witness, Side.C, c.segment());
                spans.accept(Span.since(start, "rows"));
                start = System.nanoTime();
                try (Ntt ntt = new Ntt(witness.circuit().log2Domain(), workers)) {
                    ntt.quotient(a.segment(), b.segment(), c.segment());
                }
                spans.accept(Span.since(start, "ntt"));
            }
            start = System.nanoTime();
            Point sum = Msm.sum(Group.G1, srs.points(Section.H), a.segment().asSlice(0, bytes - Fr.BYTES), workers);
            spans.accept(Span.since(start, "msm h"));
            return sum;
        }
    }

    /** With a derived key: the basis times {@code (a slope(b) + b slope(a)) / n}, where a is shifted. */
    private static Point basisSum(Srs srs, Witness witness, Workers workers, Consumer<Span> spans) {
        Circuit circuit = witness.circuit();
        long bytes = vectorBytes(circuit);
        long start = System.nanoTime();
        try (MemoryBlock result = MemoryBlock.allocate(bytes)) {
            MemorySegment scalars = result.segment();
            try (MemoryBlock first = MemoryBlock.allocate(bytes);
                    MemoryBlock second = MemoryBlock.allocate(bytes);
                    Ntt ntt = new Ntt(circuit.log2Domain(), workers)) {
                MemorySegment a = first.segment();
                MemorySegment b = second.segment();
                RowEvaluator.evaluate(witness, Side.A, a);
                RowEvaluator.evaluate(witness, Side.B, b);
                circuit.instances().stream()
                        .flatMapToInt(RowShift.of(circuit)::rows)
                        .forEach(row -> Fr.read(a, row).minus(Fr.ONE).write(a, row));
                spans.accept(Span.since(start, "rows"));
                start = System.nanoTime();
                ntt.slope(scalars.copyFrom(a));
                fillRows(circuit, scalars, workers, row -> Fr.read(scalars, row).times(Fr.read(b, row)));
                ntt.slope(b);
                fillRows(
                        circuit,
                        scalars,
                        workers,
                        row -> Fr.read(a, row).times(Fr.read(b, row)).plus(Fr.read(scalars, row)));
                spans.accept(Span.since(start, "ntt"));
            }
            start = System.nanoTime();
            Point sum = Msm.sum(
                    Group.G1, srs.points(Section.H), scalars.asSlice(0, (long) circuit.rows() * Fr.BYTES), workers);
            spans.accept(Span.since(start, "msm h"));
            return sum.times(Fr.of(1L << circuit.log2Domain()).inverse());
        }
    }

    private static void fillRows(Circuit circuit, MemorySegment vector, Workers workers, LongFunction<Fr> value) {
        workers.forRanges(circuit.rows(), 1 << 12, (from, to) -> {
            for (long row = from; row < to; row++) {
                value.apply(row).write(vector, row);
            }
        });
    }

    /** The bits choose points; the few field variables go through an MSM with copies of theirs. */
    private static Point witnessSum(Srs srs, Section section, Witness witness, Workers workers) {
        Query query = new KeyLayout(witness.circuit(), srs.isDerived(), srs.has(Section.B1)).query(section);
        Group group = section.group();
        long size = group.affineBytes();
        MemorySegment points = srs.points(section);
        int[] fieldPoints = query.fieldPoints();
        int[] fieldSlots = query.fieldSlots();
        try (Arena arena = Arena.ofShared()) {
            MemorySegment mask = arena.allocate(query.maskBytes(), Long.BYTES);
            query.writeMask(witness, mask);
            MemorySegment bases = arena.allocate(fieldPoints.length * size, Long.BYTES);
            MemorySegment scalars = arena.allocate((long) fieldPoints.length * Fr.BYTES, Long.BYTES);
            for (int i = 0; i < fieldPoints.length; i++) {
                MemorySegment.copy(points, fieldPoints[i] * size, bases, i * size, size);
                Fr.read(witness.fields(), fieldSlots[i]).write(scalars, i);
            }
            return MaskedSum.sum(
                            group, points, i -> (mask.getAtIndex(JAVA_LONG, i / Long.SIZE) >>> i & 1) != 0, workers)
                    .plus(Msm.sum(group, bases, scalars, workers));
        }
    }

    private static long vectorBytes(Circuit circuit) {
        return (long) Fr.BYTES << circuit.log2Domain();
    }
}
