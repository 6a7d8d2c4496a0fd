package io.sealgrid.proofs.field;

import static io.sealgrid.proofs.field.Limbs.R0;
import static io.sealgrid.proofs.field.Limbs.R1;
import static io.sealgrid.proofs.field.Limbs.R2;
import static io.sealgrid.proofs.field.Limbs.R3;
import static io.sealgrid.proofs.field.Limbs.carry;

/**
 * Field elements side by side, for {@link LaneSum}. Each is its Montgomery form, or that minus r, in twelve
 * limbs of base 2^22, each between -2^21 and 2^22. They are doubles, whose products the JIT vectorizes well.
 */
public final class FrLanes {
    static final int LIMBS = 12;
    static final int LIMB_BITS = 22;

    /** By limb, then by lane. */
    final double[][] limbs;

    public FrLanes(int lanes) {
        limbs = new double[LIMBS][lanes];
    }

    public void set(int lane, Fr value) {
        long[] words = {value.m0(), value.m1(), value.m2(), value.m3(), 0};
        for (int i = 0; i < LIMBS; i++) {
            int word = i * LIMB_BITS / Long.SIZE;
            int shift = i * LIMB_BITS % Long.SIZE;
            long bits = words[word] >>> shift | words[word + 1] << 1 << (Long.SIZE - 1 - shift);
            limbs[i][lane] = (double) (bits & ((1L << LIMB_BITS) - 1));
        }
    }

    /** Makes a lane element {@code index} of a vector with four words an element. */
    public void write(int lane, long[] vector, int index) {
        // Each pair of limbs takes the borrow of the one below, which leaves 44-bit pieces of a two's complement.
        long p0 = pair(0, lane);
        long p1 = pair(2, lane) + (p0 >> 44);
        long p2 = pair(4, lane) + (p1 >> 44);
        long p3 = pair(6, lane) + (p2 >> 44);
        long p4 = pair(8, lane) + (p3 >> 44);
        long p5 = pair(10, lane) + (p4 >> 44);
        long piece = (1L << 44) - 1;
        long w0 = (p0 & piece) | p1 << 44;
        long w1 = (p1 & piece) >>> 20 | p2 << 24;
        long w2 = (p2 & piece) >>> 40 | (p3 & piece) << 4 | p4 << 48;
        long w3 = (p4 & piece) >>> 16 | p5 << 28;

        long negative = p5 >> 63;
        long s0 = w0 + (R0 & negative);
        long s1 = w1 + (R1 & negative) + carry(w0, R0 & negative, s0);
        long s2 = w2 + (R2 & negative) + carry(w1, R1 & negative, s1);
        new Fr(s0, s1, s2, w3 + (R3 & negative) + carry(w2, R2 & negative, s2)).write(vector, index);
    }

    private long pair(int low, int lane) {
        return (long) Math.fma(limbs[low + 1][lane], 1 << LIMB_BITS, limbs[low][lane]);
    }
}
