package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.proofs.curve.Group;

/**
 * How an MSM is done, and what it may take.
 *
 * @param maxBuckets over all windows
 * @param passPoints how many points have their digits in memory at a time
 * @param sortDigits how many digits are sorted at a time; at least those of one window of a pass
 * @param twoStreams whether a second stream sorts while the first adds, which takes that memory twice
 */
public record MsmPlan(Coordinates coordinates, long maxBuckets, long passPoints, long sortDigits, boolean twoStreams) {
    /** {@code nonzero} is about how many of the scalars are not zero. */
    public Msm layOut(Group group, long points, long nonzero, Card card, Allocator allocator) {
        Windows windows = Windows.cheapest(nonzero, maxBuckets, coordinates);
        return new BucketMsm(
                new Buckets(group, coordinates, windows, allocator),
                Math.min(points, passPoints),
                this,
                card,
                allocator);
    }
}
