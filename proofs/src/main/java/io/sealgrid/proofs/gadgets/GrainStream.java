package io.sealgrid.proofs.gadgets;

import io.sealgrid.proofs.field.Fr;
import java.math.BigInteger;

/** The round constants of Poseidon, from the Grain LFSR of the Poseidon paper (ePrint 2019/458, appendix F). */
final class GrainStream {
    private static final int STATE_BITS = 80;
    private static final int[] TAPS = {0, 13, 23, 38, 51, 62};

    private final boolean[] state = new boolean[STATE_BITS];
    private int head;

    GrainStream(int width, int fullRounds, int partialRounds) {
        seed(2, 1); // a prime field
        seed(4, 1); // the paper says 0 for x^5, but Filecoin's constants were made with 1
        seed(12, Fr.BITS);
        seed(12, width);
        seed(10, fullRounds);
        seed(10, partialRounds);
        seed(30, -1);
        for (int i = 0; i < 2 * STATE_BITS; i++) {
            clock();
        }
    }

    Fr next() {
        while (true) {
            BigInteger candidate = BigInteger.ZERO;
            for (int bit = Fr.BITS - 1; bit >= 0; bit--) {
                candidate = nextBit() ? candidate.setBit(bit) : candidate;
            }
            if (candidate.compareTo(Fr.MODULUS) < 0) {
                return Fr.of(candidate);
            }
        }
    }

    /** Bits come in pairs, of which the first says whether the second counts. */
    private boolean nextBit() {
        while (!clock()) {
            clock();
        }
        return clock();
    }

    private boolean clock() {
        boolean feedback = false;
        for (int tap : TAPS) {
            feedback ^= state[(head + tap) % STATE_BITS];
        }
        push(feedback);
        return feedback;
    }

    private void seed(int bits, int value) {
        for (int bit = bits - 1; bit >= 0; bit--) {
            push((value >>> bit & 1) != 0);
        }
    }

    private void push(boolean bit) {
        state[head] = bit;
        head = (head + 1) % STATE_BITS;
    }
}
