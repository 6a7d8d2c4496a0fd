package io.sealgrid.kernels.internal.msm;

import static com.google.common.base.Preconditions.checkArgument;

import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * How the 255 bits of a recoded scalar are cut into signed digits. The windows differ by one bit at most and leave no
 * short one at the top, whose few buckets would be crowded. digits.cuh has the recoding.
 */
public record Windows(int count) {
    /** Four bits are the least for which the top digit still has a bucket. */
    static final int MAX_COUNT = 63;

    /** The sort takes 2^23 buckets, that is 24 bits. */
    private static final int MIN_COUNT = 11;

    /** Neighbouring windows of one width. */
    record Run(int firstWindow, int firstBit, int windows, int width) {
        /** A top window by itself. Its digits have no sign, and all lie in the first plane. */
        static Run top(int buckets) {
            int width = Integer.numberOfTrailingZeros(buckets) + 1;
            return new Run(0, Fr.BITS - width, 1, width);
        }

        int bucketsPerWindow() {
            return 1 << (width - 1);
        }

        int buckets() {
            return windows * bucketsPerWindow();
        }
    }

    public Windows {
        checkArgument(count >= MIN_COUNT && count <= MAX_COUNT, "%s windows", count);
    }

    /** The cheapest for this many points, with at most so many buckets if that can be done. */
    static Windows cheapest(long points, long maxBuckets, Coordinates coordinates) {
        return IntStream.rangeClosed(MIN_COUNT, MAX_COUNT)
                .mapToObj(Windows::new)
                .filter(windows -> windows.buckets() <= maxBuckets || windows.count == MAX_COUNT)
                .min(Comparator.comparingLong(windows -> Coordinates.ADDITION_COST * points * windows.count
                        + coordinates.bucketCost() * windows.buckets()))
                .orElseThrow();
    }

    int width(int window) {
        return Fr.BITS / count + (window < Fr.BITS % count ? 1 : 0);
    }

    int firstBit(int window) {
        return window * (Fr.BITS / count) + Math.min(window, Fr.BITS % count);
    }

    long bucketsBefore(int window) {
        return IntStream.range(0, window)
                .mapToLong(before -> 1L << (width(before) - 1))
                .sum();
    }

    public long buckets() {
        return bucketsBefore(count);
    }

    /** All windows, in runs of at most {@code maxWindows} and {@code maxBuckets}, but at least one window. */
    List<Run> runs(long maxWindows, long maxBuckets) {
        List<Run> runs = new ArrayList<>();
        int window = 0;
        while (window < count) {
            int width = width(window);
            int sameWidth = (window < Fr.BITS % count ? Fr.BITS % count : count) - window;
            int longest = Math.clamp(Math.min(maxWindows, maxBuckets >> (width - 1)), 1, sameWidth);
            int length = Math.ceilDiv(sameWidth, Math.ceilDiv(sameWidth, longest));
            runs.add(new Run(window, firstBit(window), length, width));
            window += length;
        }
        return runs;
    }

    /** One run for each width. */
    List<Run> runs() {
        return runs(Long.MAX_VALUE, Long.MAX_VALUE);
    }

    /** The top bit of every window but the last, in four limbs. */
    long[] bias() {
        BitSet bits = new BitSet();
        IntStream.range(1, count).forEach(window -> bits.set(firstBit(window) - 1));
        return Arrays.copyOf(bits.toLongArray(), 4);
    }

    /** The whole sum, by Horner's rule, from that of each window. */
    Point combine(IntFunction<Point> sums) {
        Point total = sums.apply(count - 1);
        for (int window = count - 2; window >= 0; window--) {
            total = total.doubled(width(window)).plus(sums.apply(window));
        }
        return total;
    }
}
