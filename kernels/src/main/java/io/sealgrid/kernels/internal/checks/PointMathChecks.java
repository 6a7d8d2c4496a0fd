package io.sealgrid.kernels.internal.checks;

import io.sealgrid.kernels.cpu.Ntt;
import io.sealgrid.kernels.internal.pointmath.GpuPointMath;
import io.sealgrid.kernels.internal.points.PointMath;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.field.Fr;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Checks what a key is derived with, on points whose discrete logarithms are known. */
public final class PointMathChecks {
    private static final Fr LAMBDA = Fr.of(new BigInteger("ac45a4010001a40200000000ffffffff", 16));

    private PointMathChecks() {}

    /** With blocks so small that the two largest transforms take two trips. */
    public static void all(CheckBench bench, int maxLog2Size) {
        PointMath math = new GpuPointMath(bench.gpu, maxLog2Size - 2);
        products(bench, math);
        for (int log2Size : List.of(0, 1, 2, 3, maxLog2Size - 1, maxLog2Size)) {
            transform(bench, math, log2Size, false, _ -> Fr.random(bench.random));
            transform(bench, math, log2Size, true, _ -> Fr.of(bench.random.nextInt(-1, 2)));
        }
        // Sixteen rows, as 2^27 points have in the largest blocks.
        transform(bench, new GpuPointMath(bench.gpu, 5), 9, false, _ -> Fr.random(bench.random));
    }

    /** Every last digit, and scalars near r, where the last addition can meet its own point. */
    private static void products(CheckBench bench, PointMath math) {
        List<Fr> scalars = new ArrayList<>(PointChecks.EXTREME_SCALARS);
        for (int i = 0; i < 64; i++) {
            Fr digit = Fr.of(i % 8).plus(LAMBDA.times(Fr.of(i / 8)));
            scalars.addAll(List.of(digit, digit.negate(), Fr.random(bench.random)));
        }
        int count = scalars.size();
        MemorySegment logarithms = bench.vector(count, i -> i == count - 1 ? Fr.ZERO : Fr.random(bench.random));
        IntFunction<Fr> product = i -> Fr.read(logarithms, i).times(scalars.get(i));
        MemorySegment points = PointChecks.points(bench, Group.G1, count, i -> Fr.read(logarithms, i));
        MemorySegment factors = bench.vector(count, scalars::get);
        Fr total = IntStream.range(0, count).mapToObj(product).reduce(Fr.ZERO, Fr::plus);
        CheckBench.requireEqual(math.sum(points, factors), Group.G1.generator().times(total), "a sum in blocks");
        math.multiply(points, factors);
        CheckBench.requireSameBytes(
                points, PointChecks.points(bench, Group.G1, count, product), Group.G1.affineBytes(), "products");
    }

    private static void transform(
            CheckBench bench, PointMath math, int log2Size, boolean inverse, IntFunction<Fr> logarithm) {
        int size = 1 << log2Size;
        MemorySegment logarithms = bench.vector(size, logarithm);
        MemorySegment points = PointChecks.points(bench, Group.G1, size, i -> Fr.read(logarithms, i));
        Fr root = Fr.rootOfUnity(log2Size);
        math.transform(points, inverse ? root.inverse() : root, _ -> {});
        try (Ntt ntt = new Ntt(log2Size, bench.workers)) {
            ntt.forward(logarithms);
        }
        MemorySegment expected =
                PointChecks.points(bench, Group.G1, size, i -> Fr.read(logarithms, inverse ? -i & (size - 1) : i));
        CheckBench.requireSameBytes(
                points, expected, Group.G1.affineBytes(), "a transform of 2^%d points".formatted(log2Size));
    }
}
