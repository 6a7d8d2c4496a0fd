package io.sealgrid.kernels.internal.prover;

import io.sealgrid.kernels.internal.msm.Coordinates;
import io.sealgrid.kernels.internal.msm.MsmPlan;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.internal.keys.KeyLayout;

/** How much speed a prover gives up to save device memory. An MSM's sizes are in 384ths of the domain. */
public enum MemorySaving {
    /** Every twiddle from a table, the cheapest windows, and two windows' digits sorted at once. It cannot stream. */
    NONE(0, 2, 384, 384, 768, 0),

    /** One window's. It cannot stream either. */
    SLIGHT(2, 2, 384, 384, 384, 0),

    /** Chunks and sorts that are still large enough for affine additions to pay. */
    LITTLE(3, 2, 48, 48, 240, 48),

    /** The MSM over h needs little more than the transform's vector that it takes over. */
    SOME(3, 1, 48, 24, 48, 24),

    /** It needs less than that vector. */
    MOST(5, 1, 24, 24, 48, 12),

    /** That vector waits in the host's memory. */
    ALL(7, 0, 8, 6, 24, 6);

    private static final int WHOLE = 384;

    /** Small circuits sort several windows at once, to fill the device. */
    private static final long AMPLE_DIGITS = 1 << 26;

    /** So many take too little memory to be worth saving. */
    private static final long FEW_DIGITS = 1 << 16;

    private final int fineTwiddleBits;
    private final int spareVectors;
    private final int buckets;
    private final int passPoints;
    private final int sortDigits;
    private final int chunkPoints;

    MemorySaving(int fineTwiddleBits, int spareVectors, int buckets, int passPoints, int sortDigits, int chunkPoints) {
        this.fineTwiddleBits = fineTwiddleBits;
        this.spareVectors = spareVectors;
        this.buckets = buckets;
        this.passPoints = passPoints;
        this.sortDigits = sortDigits;
        this.chunkPoints = chunkPoints;
    }

    public boolean suitsAffine() {
        return compareTo(LITTLE) <= 0;
    }

    public boolean canStream() {
        return chunkPoints > 0;
    }

    int fineTwiddleBits(KeyLayout key) {
        return key.derived() ? Math.max(1, fineTwiddleBits) : fineTwiddleBits;
    }

    /** The file's h has no use for a second. */
    int spareVectors(KeyLayout key) {
        return key.derived() ? spareVectors : Math.min(1, spareVectors);
    }

    public MsmPlan msm(int log2Domain, Coordinates coordinates) {
        long digits = share(log2Domain, sortDigits);
        return new MsmPlan(
                coordinates,
                share(log2Domain, buckets),
                share(log2Domain, passPoints),
                Math.max(digits, canStream() ? FEW_DIGITS : AMPLE_DIGITS),
                suitsAffine());
    }

    /** Of streamed points for an MSM. */
    long chunkBytes(int log2Domain) {
        return share(log2Domain, chunkPoints) * Group.G1.affineBytes();
    }

    private static long share(int log2Domain, int parts) {
        return Math.ceilDiv((long) parts << log2Domain, WHOLE);
    }
}
