package io.sealgrid.kernels.cpu;

import io.sealgrid.proofs.field.Fr;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * Cuts scalars into signed digits of so many bits. Booth's recoding borrows the bit below each window, so no carry runs
 * between them and each window can be read alone.
 */
record Windows(int bits) {
    /** The cheapest width, where a window costs an addition a scalar and {@code digitCost} for each possible digit. */
    static Windows forScalars(long scalars, int digitCost, int maxBits) {
        return IntStream.rangeClosed(1, maxBits)
                .mapToObj(Windows::new)
                .min(Comparator.comparingLong(w -> w.count() * (scalars + (long) digitCost * w.maxDigit())))
                .orElseThrow();
    }

    /** The spare bit above the scalar keeps the top digit from being negative. */
    int count() {
        return Math.ceilDiv(Fr.BITS + 1, bits);
    }

    int maxDigit() {
        return 1 << (bits - 1);
    }

    /** A digit, from -maxDigit to maxDigit, of the plain scalar at the address. */
    int digit(long scalar, int window) {
        int from = window * bits - 1;
        long shifted;
        if (from < 0) {
            shifted = RawMemory.get(scalar) << 1;
        } else {
            int firstByte = Math.min(from >>> 3, Fr.BYTES - Long.BYTES);
            shifted = RawMemory.get(scalar + firstByte) >>> (from - 8 * firstByte);
        }
        int wide = (int) shifted & ((2 << bits) - 1);
        return ((wide + 1) >>> 1) - ((wide >>> bits) << bits);
    }
}
