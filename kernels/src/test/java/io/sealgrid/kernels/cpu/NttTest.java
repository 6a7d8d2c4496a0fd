package io.sealgrid.kernels.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.host.Workers;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NttTest {
    private static final Workers WORKERS = new Workers(3);

    private final SplittableRandom random = new SplittableRandom(1);

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 5, 13, 14, 15})
    void forwardEvaluatesAndInverseUndoesIt(int log2Size) {
        int size = 1 << log2Size;
        List<Fr> coefficients = Vectors.awkwardScalars(size, random);
        try (Ntt ntt = new Ntt(log2Size, WORKERS)) {
            MemorySegment vector = Vectors.ofScalars(coefficients);
            ntt.forward(vector);
            random.ints(32, 0, size)
                    .forEach(i -> assertThat(Fr.read(vector, i))
                            .isEqualTo(evaluate(
                                    coefficients, Fr.rootOfUnity(log2Size).pow(i))));
            ntt.inverse(vector);
            assertThat(Vectors.toScalars(vector)).isEqualTo(coefficients);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 5, 13, 15})
    void theQuotientTimesTheVanishingPolynomialIsAbMinusC(int log2Size) {
        int size = 1 << log2Size;
        List<Fr> a = Vectors.awkwardScalars(size, random);
        List<Fr> b = Vectors.awkwardScalars(size, random);
        List<Fr> c =
                IntStream.range(0, size).mapToObj(i -> a.get(i).times(b.get(i))).toList();
        Fr x = Fr.random(random);
        try (Ntt ntt = new Ntt(log2Size, WORKERS)) {
            MemorySegment h = Vectors.ofScalars(a);
            ntt.quotient(h, Vectors.ofScalars(b), Vectors.ofScalars(c));
            assertThat(evaluate(Vectors.toScalars(h), x).times(x.pow(size).minus(Fr.ONE)))
                    .isEqualTo(
                            interpolate(ntt, a, x).times(interpolate(ntt, b, x)).minus(interpolate(ntt, c, x)));
            assertThat(Fr.read(h, size - 1)).isEqualTo(Fr.ZERO);
        }
    }

    @Test
    void refusesVectorsThatNativeCodeCouldNotUse() {
        try (Ntt ntt = new Ntt(2, WORKERS)) {
            assertThatThrownBy(() -> ntt.forward(MemorySegment.ofArray(new long[16])))
                    .hasMessageContaining("native");
            assertThatThrownBy(() -> ntt.forward(Vectors.ofScalars(List.of(Fr.ONE))))
                    .hasMessageContaining("needs 4");
        }
    }

    private static Fr interpolate(Ntt ntt, List<Fr> values, Fr x) {
        MemorySegment vector = Vectors.ofScalars(values);
        ntt.inverse(vector);
        return evaluate(Vectors.toScalars(vector), x);
    }

    private static Fr evaluate(List<Fr> coefficients, Fr x) {
        Fr value = Fr.ZERO;
        for (Fr coefficient : coefficients.reversed()) {
            value = value.times(x).plus(coefficient);
        }
        return value;
    }
}
