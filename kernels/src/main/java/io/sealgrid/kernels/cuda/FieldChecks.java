package io.sealgrid.kernels.cuda;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.field.Fr;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Compares the GPU's field arithmetic with {@link BigInteger}, on limbs that make every carry happen. */
final class FieldChecks {
    private static final BigInteger BASE_MODULUS = new BigInteger(
            "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab", 16);
    private static final int PAIRS = 4001;
    private static final int RESULTS_PER_PAIR = 5;

    private FieldChecks() {}

    static void scalarField(CheckBench bench) {
        check(bench, "probe_fr", Fr.MODULUS, Fr.MODULUS, Fr.BYTES);
    }

    static void baseField(CheckBench bench) {
        check(bench, "probe_fp", BASE_MODULUS, BASE_MODULUS.shiftLeft(1), Group.G1.coordinateBytes());
    }

    private static void check(CheckBench bench, String kernel, BigInteger modulus, BigInteger operandLimit, int bytes) {
        BigInteger montgomeryInverse =
                BigInteger.ONE.shiftLeft(Byte.SIZE * bytes).modInverse(modulus);
        List<BigInteger> operands = new ArrayList<>();
        List<BigInteger> expected = new ArrayList<>();
        for (int i = 0; i < PAIRS; i++) {
            BigInteger a = operand(bench.random, operandLimit);
            BigInteger b = operand(bench.random, operandLimit);
            operands.addAll(List.of(a, b));
            expected.addAll(List.of(a.add(b), a.subtract(b)));
            Stream.of(a.multiply(b), a.multiply(a), a.add(b).multiply(b))
                    .forEach(product -> expected.add(product.multiply(montgomeryInverse)));
        }
        DeviceBuffer results = bench.session.take((long) PAIRS * RESULTS_PER_PAIR * bytes);
        bench.stream.launchFor(
                kernel,
                PAIRS,
                PointKernels.THREADS,
                results.address(),
                bench.upload(pack(bench, operands, operandLimit, bytes)).address(),
                PAIRS);
        CheckBench.requireSameBytes(
                bench.download(results),
                pack(bench, expected, modulus, bytes),
                bytes,
                "sums, differences and products");
    }

    /** A run of limbs that are empty, full or random, counted up from zero or down from the modulus. */
    private static BigInteger operand(RandomGenerator random, BigInteger modulus) {
        BigInteger number = BigInteger.ZERO;
        for (int limbs = random.nextInt(2 * modulus.bitLength() / Integer.SIZE); limbs > 0; limbs--) {
            int limb = random.nextBoolean() ? random.nextInt() : random.nextInt(-1, 1);
            number = number.shiftLeft(Integer.SIZE).or(BigInteger.valueOf(Integer.toUnsignedLong(limb)));
        }
        number = number.mod(BigInteger.ONE.shiftLeft(modulus.bitLength()));
        return (random.nextInt(4) == 0 ? number.not() : number).mod(modulus);
    }

    private static MemorySegment pack(CheckBench bench, List<BigInteger> numbers, BigInteger modulus, int bytes) {
        MemorySegment vector = bench.allocate((long) numbers.size() * bytes);
        long at = 0;
        for (BigInteger number : numbers) {
            BigInteger reduced = number.mod(modulus);
            for (int limb = 0; limb < bytes / Long.BYTES; limb++) {
                vector.setAtIndex(
                        JAVA_LONG, at++, reduced.shiftRight(Long.SIZE * limb).longValue());
            }
        }
        return vector;
    }
}
