package io.sealgrid.kernels.cpu;

import io.sealgrid.kernels.internal.affine.RawMemory;
import io.sealgrid.proofs.field.Fr;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * Cuts scalars into signed digits of so many bits. Booth's recoding borrows the bit below each window, so no carry runs
 * between them and each window can be read alone. It needs a spare bit on top, which {@link #prepare} makes: 15 windows
 * of 17 bits then suffice.
 */
record Windows(int bits) {
    /** Wider windows save hardly a pass, and their tables leave the cache. */
    static final int MAX_BITS = 17;

    private static final int TOP_LIMB = Fr.BYTES - Long.BYTES;

    /** The cheapest width, where a window costs an addition a scalar and {@code digitCost} for each possible digit. */
    static Windows forScalars(long scalars, int digitCost) {
        return IntStream.rangeClosed(1, MAX_BITS)
                .mapToObj(Windows::new)
                .min(Comparator.comparingLong(w -> w.count() * (scalars + (long) digitCost * w.maxDigit())))
                .orElseThrow();
    }

    /** Stores a scalar as a plain magnitude below 2^254, with the sign in bit 255. */
    static void prepare(long prepared, long scalar) {
        ScalarArithmetic.toPlain(prepared, scalar);
        long negative = RawMemory.get(prepared + TOP_LIMB) >>> 62;
        ScalarArithmetic.negateIf(prepared, prepared, negative);
        RawMemory.set(prepared + TOP_LIMB, RawMemory.get(prepared + TOP_LIMB) | negative << 63);
    }

    int count() {
        return Math.ceilDiv(Fr.BITS, bits);
    }

    int maxDigit() {
        return 1 << (bits - 1);
    }

    /** A digit, from -maxDigit to maxDigit, of the prepared scalar at the address. */
    int digit(long scalar, int window) {
        long top = RawMemory.get(scalar + TOP_LIMB);
        int from = window * bits - 1;
        long shifted;
        if (from < 0) {
            shifted = RawMemory.get(scalar) << 1;
        } else if (from < 8 * TOP_LIMB) {
            shifted = RawMemory.get(scalar + from / 8) >>> from % 8;
        } else {
            shifted = (top & Long.MAX_VALUE) >>> (from - 8 * TOP_LIMB);
        }
        int wide = (int) shifted & ((2 << bits) - 1);
        int digit = ((wide + 1) >>> 1) - ((wide >>> bits) << bits);
        int sign = (int) (top >> 63);
        return (digit ^ sign) - sign;
    }
}
