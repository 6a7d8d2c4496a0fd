package io.sealgrid.kernels.internal.msm;

import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.proofs.field.Fr;
import java.math.BigInteger;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class WindowsTest {
    @Property
    void runsCoverEveryBitOnce(
            @ForAll @IntRange(min = 11, max = Windows.MAX_COUNT) int count,
            @ForAll @IntRange(max = 70) int maxWindows) {
        Windows windows = new Windows(count);
        int bit = 0;
        long buckets = 0;
        for (Windows.Run run : windows.runs(maxWindows, BucketSort.MAX_BUCKETS)) {
            assertThat(run.firstBit()).isEqualTo(bit);
            assertThat(windows.bucketsBefore(run.firstWindow())).isEqualTo(buckets);
            assertThat(run.windows()).isBetween(1, Math.max(1, maxWindows));
            assertThat(run.buckets()).isLessThanOrEqualTo(BucketSort.MAX_BUCKETS);
            bit += run.windows() * run.width();
            buckets += run.buckets();
        }
        assertThat(bit).isEqualTo(Fr.BITS);
    }

    @Test
    void theTopDigitOfTheLargestScalarHasABucket() {
        for (int count = 11; count <= Windows.MAX_COUNT; count++) {
            Windows windows = new Windows(count);
            BigInteger recoded = Fr.MODULUS.shiftRight(1);
            for (int limb = 0; limb < 4; limb++) {
                recoded = recoded.add(
                        new BigInteger(Long.toUnsignedString(windows.bias()[limb])).shiftLeft(Long.SIZE * limb));
            }
            assertThat(recoded.shiftRight(windows.firstBit(count - 1)).longValueExact())
                    .isLessThanOrEqualTo(1L << (windows.width(count - 1) - 1));
        }
    }
}
