package io.sealgrid.kernels.cpu;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.host.Workers;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The points are known multiples of the generator, so the right sum is one multiplication away. */
class PointSumsTest {
    private static final Workers WORKERS = new Workers(3);

    private final SplittableRandom random = new SplittableRandom(1);

    @Test
    void theDigitsOfEveryWidthSpellTheScalar() {
        for (int bits = 1; bits <= Windows.MAX_BITS; bits++) {
            Windows windows = new Windows(bits);
            for (Fr scalar : Vectors.awkwardScalars(1000, random)) {
                long prepared = Vectors.ofScalars(List.of(scalar)).address();
                Windows.prepare(prepared, prepared);
                Fr spelled = Fr.ZERO;
                for (int window = windows.count() - 1; window >= 0; window--) {
                    int digit = windows.digit(prepared, window);
                    assertThat(digit).isBetween(-windows.maxDigit(), windows.maxDigit());
                    spelled = spelled.times(Fr.of(1L << bits)).plus(Fr.of(digit));
                }
                assertThat(spelled).isEqualTo(scalar);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void msmIsRightAtOddSizes(Group group) {
        for (int size : new int[] {0, 1, 2, 3, 67, 2049, 5001}) {
            checkMsm(group, collidingExponents(size), Vectors.awkwardScalars(size, random), WORKERS);
        }
    }

    @ParameterizedTest
    @EnumSource
    void msmIsRightWhenAllScalarsShareABucket(Group group) {
        for (Fr scalar : List.of(Fr.ZERO, Fr.ONE, Fr.of(-1), Fr.random(random))) {
            checkMsm(group, collidingExponents(2500), nCopies(2500, scalar), WORKERS);
        }
    }

    @ParameterizedTest
    @EnumSource
    void msmIsRightForEqualAndOppositePoints(Group group) {
        Fr x = Fr.random(random);
        List<Fr> scalars = nCopies(64, Fr.random(random));
        checkMsm(group, nCopies(64, x), scalars, WORKERS);
        checkMsm(group, nCopies(64, Fr.ZERO), scalars, WORKERS);
        checkMsm(
                group,
                IntStream.range(0, 64)
                        .mapToObj(i -> i % 2 == 0 ? x : x.negate())
                        .toList(),
                scalars,
                WORKERS);
    }

    @Test
    void msmIsRightWhenManyThreadsSliceThePoints() {
        checkMsm(Group.G1, collidingExponents(1001), Vectors.awkwardScalars(1001, random), new Workers(40));
    }

    @ParameterizedTest
    @EnumSource
    void aMaskedSumAddsTheChosenPoints(Group group) {
        for (int size : new int[] {0, 1, 5, 270_001}) {
            List<Fr> exponents = collidingExponents(size);
            MemorySegment points = Vectors.ofPoints(group, exponents);
            for (LongPredicate mask : List.<LongPredicate>of(_ -> true, _ -> false, i -> Long.bitCount(i) % 2 == 0)) {
                Fr expected = IntStream.range(0, size)
                        .filter(mask::test)
                        .mapToObj(exponents::get)
                        .reduce(Fr.ZERO, Fr::plus);
                assertThat(MaskedSum.sum(group, points, mask, WORKERS))
                        .isEqualTo(group.generator().times(expected));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void exponentiationAgreesWithTheLibrary(Group group) {
        List<Fr> pool = Vectors.awkwardScalars(300, random);
        for (int size : new int[] {0, 1, 7, 17_001}) {
            List<Fr> exponents =
                    random.ints(size, 0, pool.size()).mapToObj(pool::get).toList();
            MemorySegment slots = Vectors.inSlots(exponents, group.affineBytes());
            AtomicLong done = new AtomicLong();
            Exponentiation.inPlace(group, slots, WORKERS, done::addAndGet);
            assertThat(slots.mismatch(Vectors.ofPoints(group, exponents))).isEqualTo(-1);
            assertThat(done).hasValue(size);
        }
    }

    /** Few distinct values, so that equal points, opposite points and the identity keep meeting. */
    private List<Fr> collidingExponents(int size) {
        Fr unit = Fr.random(random);
        return random.ints(size, -6, 7).mapToObj(i -> Fr.of(i).times(unit)).toList();
    }

    private static void checkMsm(Group group, List<Fr> exponents, List<Fr> scalars, Workers workers) {
        Fr expected = IntStream.range(0, scalars.size())
                .mapToObj(i -> exponents.get(i).times(scalars.get(i)))
                .reduce(Fr.ZERO, Fr::plus);
        assertThat(Msm.sum(group, Vectors.ofPoints(group, exponents), Vectors.ofScalars(scalars), workers))
                .isEqualTo(group.generator().times(expected));
    }
}
