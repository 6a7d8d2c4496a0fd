package io.sealgrid.kernels.internal.affine;

import static io.sealgrid.proofs.curve.Group.G1;
import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.proofs.field.Fr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScatterAdderTest {
    /** Point i is i times the generator, so the identity, equal points and opposite ones meet all the time. */
    @ParameterizedTest
    @CsvSource({"1, 1, 5", "1, 3, 20000", "7, 2, 8192", "300, 50, 20000", "1500, 50, 8193"})
    void eachSumGetsAllItsPoints(int sumCount, int pointCount, int additions) {
        Random random = new Random(additions);
        long size = G1.affineBytes();
        try (Arena arena = Arena.ofConfined();
                ScatterAdder adder = new ScatterAdder()) {
            MemorySegment points = arena.allocate(pointCount * size, Long.BYTES);
            MemorySegment sums = arena.allocate(sumCount * size, Long.BYTES);
            for (int i = 0; i < pointCount; i++) {
                G1.generator().times(Fr.of(i)).writeAffine(points, i);
            }
            long[] expected = new long[sumCount];
            for (int i = 0; i < additions; i++) {
                int sum = random.nextInt(sumCount);
                long point = random.nextInt(pointCount);
                int sign = random.nextBoolean() ? 1 : -1;
                adder.add(sums.address() + sum * size, points.address() + point * size, sign);
                expected[sum] += sign * point;
            }
            adder.flush();

            for (int i = 0; i < sumCount; i++) {
                assertThat(G1.readAffine(sums, i)).isEqualTo(G1.generator().times(Fr.of(expected[i])));
            }
        }
    }
}
