package io.sealgrid.proofs.curve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.internal.blst.BlstLibrary;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PointTest {
    private final SplittableRandom random = new SplittableRandom(1);

    @ParameterizedTest
    @EnumSource
    void pointsAddAsTheirExponentsDo(Group group) {
        Point g = group.generator();
        Fr x = Fr.random(random);
        for (Fr y : List.of(Fr.random(random), x, x.negate(), Fr.ZERO, Fr.of(-1))) {
            assertThat(g.times(x).plus(g.times(y))).isEqualTo(g.times(x.plus(y)));
            assertThat(g.times(y).times(x)).isEqualTo(g.times(x.times(y)));
            assertThat(g.times(y).negate()).isEqualTo(g.times(y.negate()));
            assertThat(g.times(y).doubled(5)).isEqualTo(g.times(y.times(Fr.of(32))));
            assertThat(g.times(y).isIdentity()).isEqualTo(y.isZero());
        }
        assertThat(g).isNotEqualTo(g.negate());
    }

    @ParameterizedTest
    @EnumSource
    void pointsSurviveMemoryAndCompression(Group group) {
        MemorySegment vector = MemorySegment.ofArray(new byte[2 * group.affineBytes()]);
        for (Point point : List.of(group.generator().times(Fr.random(random)), group.identity())) {
            point.writeAffine(vector, 1);
            assertThat(group.readAffine(vector, 1)).isEqualTo(point);
            assertThat(group.decompress(point.compress())).isEqualTo(point);
        }
        assertThat(group.readAffine(vector, 0).isIdentity()).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void decompressionNamesWhatIsWrong(Group group) {
        byte[] tooLarge = new byte[group.coordinateBytes()];
        Arrays.fill(tooLarge, (byte) 0x9f);
        assertThatThrownBy(() -> group.decompress(tooLarge))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("malformed");
        assertThatThrownBy(() -> group.decompress(BadPoints.compressedOffCurve(group)))
                .hasMessageContaining("not on the curve");
        assertThatThrownBy(
                        () -> group.decompress(BadPoints.outsideSubgroup(group).compress()))
                .hasMessageContaining("outside the subgroup");
        assertThat(BadPoints.offCurve(group).isInGroup()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void aCombinationIsTheSumOfProducts(Group group) {
        for (int size : new int[] {0, 1, 2, 3, 41}) {
            List<Fr> exponents = scalars(size);
            List<Fr> scalars = scalars(size);
            Fr expected = Fr.ZERO;
            for (int i = 0; i < size; i++) {
                expected = expected.plus(exponents.get(i).times(scalars.get(i)));
            }
            List<Point> points =
                    exponents.stream().map(group.generator()::times).toList();
            assertThat(new FixedPoints(group, points).combine(scalars))
                    .isEqualTo(group.generator().times(expected));
        }
    }

    @Test
    void thePairingIsBilinearAndNotTrivial() {
        Point p = Group.G1.generator();
        Point q = Group.G2.generator();
        Fr x = Fr.random(random);
        assertThat(Pairing.of(p.times(x), q)
                        .times(Pairing.of(p.negate(), q.times(x)))
                        .isOne())
                .isTrue();
        assertThat(Pairing.of(p, q).isOne()).isFalse();
        assertThat(Pairing.of(Group.G1.identity(), q).isOne()).isTrue();
    }

    @Test
    void aCpuWithoutAdxIsRefused() {
        BlstLibrary.requireAdx(List.of("processor\t: 0", "flags\t\t: fpu bmi2 adx"));
        assertThatThrownBy(() -> BlstLibrary.requireAdx(List.of("flags\t\t: fpu bmi2 avx2")))
                .hasMessageContaining("lacks the ADX");
    }

    private List<Fr> scalars(int size) {
        return Stream.generate(() -> random.nextInt(3) == 0 ? Fr.of(random.nextInt(-1, 2)) : Fr.random(random))
                .limit(size)
                .toList();
    }
}
