package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.proofs.curve.Group;

/** Adds points to the buckets of their digits, on one stream and for one run of windows at a time. */
final class Filler {
    /** xyzz_buckets.cuh has it. */
    private record SumLanes(
            Group group,
            Targets targets,
            boolean fresh,
            DeviceBuffer points,
            DeviceBuffer sorted,
            DeviceBuffer lanes,
            DeviceBuffer counts)
            implements PointKernel {}

    /** affine_buckets.cuh has it. */
    private record ListTerms(Group group, AffineAdder.Terms terms, Targets targets, boolean fresh, DeviceBuffer sorted)
            implements PointKernel {}

    private interface Adding {
        void launch(GpuStream stream, Lanes.Cut cut, DeviceBuffer points, Targets targets, boolean shared);
    }

    private final Group group;
    private final Coordinates coordinates;
    private final Card card;
    private final Lanes lanes;
    private final BucketSort sort;
    private final DeviceBuffer parts;
    private final Adding adding;

    Filler(Group group, Coordinates coordinates, long maxDigits, int maxBuckets, Card card, Allocator allocator) {
        this.group = group;
        this.coordinates = coordinates;
        this.card = card;
        lanes = new Lanes(maxDigits, maxBuckets, allocator);
        if (coordinates == Coordinates.XYZZ) {
            sort = new BucketSort(maxDigits, maxBuckets, allocator);
            parts = allocator.take(lanes.maxParts * coordinates.bytes(group));
            adding = (stream, cut, points, targets, _) -> stream.launchFor(
                    cut.maxLanes(),
                    new SumLanes(group, targets, cut.fresh(), points, sort.sorted, lanes.lanes, lanes.counts));
            return;
        }
        AffineAdder.Terms terms = new AffineAdder.Terms(
                allocator.take((maxDigits + maxBuckets) * Integer.BYTES), lanes.lanes, lanes.counts);
        // Once the terms are listed, the sort's memory is free.
        Allocator before = allocator.overlay();
        sort = new BucketSort(maxDigits, maxBuckets, before);
        Allocator after = allocator.overlay();
        AffineAdder adder = new AffineAdder(group, maxBuckets, lanes.maxParts, card, after);
        parts = after.take(lanes.maxParts * coordinates.bytes(group));
        allocator.skipPast(before);
        allocator.skipPast(after);
        adding = (stream, cut, points, targets, shared) -> {
            stream.launchFor(cut.maxLanes(), new ListTerms(group, terms, targets, cut.fresh(), sort.sorted));
            adder.add(stream, points, terms, cut.maxLength(), targets, shared);
        };
    }

    /** Sorts the run's digits of {@code count} scalars. With {@code fresh}, its buckets start anew. */
    Lanes.Cut sort(GpuStream stream, DeviceBuffer planes, int count, Windows.Run run, boolean fresh) {
        sort.sort(stream, planes, count, run);
        return lanes.cut(stream, sort, run, count, fresh);
    }

    /** Follows {@link #sort}. With {@code shared}, another stream is filling too. */
    void fill(GpuStream stream, Lanes.Cut cut, DeviceBuffer points, DeviceBuffer buckets, boolean shared) {
        adding.launch(stream, cut, points, new Targets(buckets, parts, cut.run().buckets()), shared);
        lanes.merge(stream, coordinates, group, buckets, parts, card);
    }
}
