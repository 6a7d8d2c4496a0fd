package io.sealgrid.kernels.internal.prover;

/** How much speed a prover gives up to save device memory. The sizes are shares of the domain. */
public enum MemorySaving {
    /** Every twiddle from a table, the cheapest windows, and all of a window's digits sorted at once. */
    NONE(0, 1, 1, 0),

    /** The MSM over h needs little more than the transform buffer that it takes over. */
    SOME(3, 8, 4, 16),

    /** It needs less than that buffer. */
    MOST(5, 16, 4, 32);

    /** Small circuits sort several windows at once, to fill the device. */
    private static final long AMPLE_DIGITS = 1 << 26;

    private final int fineTwiddleBits;
    private final int bucketDivisor;
    private final int digitDivisor;
    private final int chunkDivisor;

    MemorySaving(int fineTwiddleBits, int bucketDivisor, int digitDivisor, int chunkDivisor) {
        this.fineTwiddleBits = fineTwiddleBits;
        this.bucketDivisor = bucketDivisor;
        this.digitDivisor = digitDivisor;
        this.chunkDivisor = chunkDivisor;
    }

    int fineTwiddleBits() {
        return fineTwiddleBits;
    }

    long maxBuckets(long domain) {
        return domain / bucketDivisor;
    }

    /** For one sort. */
    public long maxDigits(long domain) {
        return this == NONE ? Math.max(domain, AMPLE_DIGITS) : domain / digitDivisor;
    }

    /** For an MSM. Only a prover that saves memory streams. */
    long chunkPoints(long domain) {
        return this == NONE ? 0 : domain / chunkDivisor;
    }
}
