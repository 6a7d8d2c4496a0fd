package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** A thread sums each lane by itself. xyzz_buckets.cuh has the kernels. */
final class XyzzBuckets implements Buckets {
    private record SumLanes(
            Group group,
            DeviceBuffer buckets,
            DeviceBuffer parts,
            int bucketCount,
            boolean fresh,
            DeviceBuffer points,
            DeviceBuffer sorted,
            DeviceBuffer lanes,
            DeviceBuffer counts)
            implements PointKernel {}

    private final Group group;
    private final Windows windows;
    private final Card card;
    private final DeviceBuffer buckets;
    private final List<Weigher> weighers;

    XyzzBuckets(Group group, Windows windows, Card card, Allocator allocator) {
        this.group = group;
        this.windows = windows;
        this.card = card;
        buckets = allocator.take(windows.buckets() * Coordinates.XYZZ.bytes(group));
        weighers = windows.runs().stream()
                .map(_ -> new Weigher(group, card, allocator))
                .toList();
    }

    @Override
    public Worker newWorker(long maxDigits, int maxBuckets, Allocator allocator) {
        BucketSort sort = new BucketSort(maxDigits, maxBuckets, allocator);
        Lanes lanes = new Lanes(maxDigits, maxBuckets, allocator);
        DeviceBuffer parts = allocator.take(lanes.maxParts * Coordinates.XYZZ.bytes(group));
        return new Worker(sort, lanes, (stream, cut, points, _) -> {
            DeviceBuffer own = bucketsOf(cut.run());
            stream.launchFor(
                    cut.maxLanes(),
                    new SumLanes(
                            group,
                            own,
                            parts,
                            cut.run().buckets(),
                            cut.fresh(),
                            points,
                            sort.sorted,
                            lanes.lanes,
                            lanes.counts));
            lanes.merge(stream, Coordinates.XYZZ, group, own, parts, card);
        });
    }

    /** Windows have two widths at most. Side by side, a small MSM waits only once for the long chains of additions. */
    @Override
    public void weigh(GpuStream stream, DeviceBuffer result) {
        List<GpuStream> streams = List.of(stream, stream.fork());
        List<Windows.Run> runs = windows.runs();
        for (int i = 0; i < runs.size(); i++) {
            Windows.Run run = runs.get(i);
            int size = run.bucketsPerWindow();
            weighers.get(i)
                    .weigh(
                            streams.get(i),
                            bucketsOf(run),
                            run.windows(),
                            size,
                            size,
                            result.from((long) run.firstWindow() * group.jacobianBytes()));
        }
        stream.join();
    }

    @Override
    public Point windowSum(MemorySegment result, int window) {
        return group.readJacobian(result, window);
    }

    private DeviceBuffer bucketsOf(Windows.Run run) {
        return buckets.from(windows.bucketsBefore(run.firstWindow()) * Coordinates.XYZZ.bytes(group));
    }
}
