package io.sealgrid.proofs.field;

/** The modulus r in 64-bit limbs, least significant first, and the carries that Java has no operator for. */
final class Limbs {
    static final long R0 = 0xffffffff00000001L;
    static final long R1 = 0x53bda402fffe5bfeL;
    static final long R2 = 0x3339d80809a1d805L;
    static final long R3 = 0x73eda753299d7d48L;

    /** -1/r mod 2^64. */
    static final long MONTGOMERY_FACTOR = 0xfffffffeffffffffL;

    private Limbs() {}

    /** The carry out of {@code sum = a + b + carryIn} (Hacker's Delight, 2-16). */
    static long carry(long a, long b, long sum) {
        return ((a & b) | ((a | b) & ~sum)) >>> 63;
    }

    /** The borrow out of {@code difference = a - b - borrowIn}. */
    static long borrow(long a, long b, long difference) {
        return ((~a & b) | ((~a | b) & difference)) >>> 63;
    }

    /** 1 if {@code a < b} without signs, else 0. The sum of two numbers has carried if it is below one of them. */
    static long below(long a, long b) {
        return Long.compareUnsigned(a, b) < 0 ? 1 : 0;
    }

    /** The upper limb of {@code a * b + c + d}, which always fits two limbs. */
    static long high(long a, long b, long c, long d) {
        long product = a * b;
        long partial = product + c;
        return Math.unsignedMultiplyHigh(a, b) + below(partial, c) + below(partial + d, d);
    }
}
