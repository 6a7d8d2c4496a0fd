package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.proofs.curve.Point;
import java.lang.foreign.MemorySegment;

/** The buckets of all windows of an MSM, and the additions that fill and weigh them. */
sealed interface Buckets permits XyzzBuckets, AffineBuckets {
    /** What one stream needs to fill the buckets of some windows at a time. */
    record Worker(BucketSort sort, Lanes lanes, Filler filler) {}

    @FunctionalInterface
    interface Filler {
        /** Follows the worker's sort and cut. With {@code shared}, another stream is filling too. */
        void fill(GpuStream stream, Lanes.Cut cut, DeviceBuffer points, boolean shared);
    }

    Worker newWorker(long maxDigits, int maxBuckets, Allocator allocator);

    /** Writes what {@link #windowSum} takes. */
    void weigh(GpuStream stream, DeviceBuffer result);

    /** The sum of (k + 1) times bucket k of a window, from the host's copy of the result. */
    Point windowSum(MemorySegment result, int window);
}
