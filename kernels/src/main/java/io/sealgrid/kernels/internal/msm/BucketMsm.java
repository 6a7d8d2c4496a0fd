package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The bucket method. The buckets of all windows stay in memory, so each point is needed only once. A pass recodes the
 * scalars of some points; then, for a run of windows at a time, their digits are sorted, cut into lanes and added.
 */
final class BucketMsm implements Msm {
    private final Group group;
    private final Windows windows;
    private final Buckets buckets;
    private final DeviceBuffer planes;
    private final long sortDigits;
    private final int sortBuckets;
    private final List<Filler> fillers;
    private final Weighing weighing;

    BucketMsm(Buckets buckets, long passPoints, MsmPlan plan, Card card, Allocator allocator) {
        this.buckets = buckets;
        group = buckets.group();
        windows = buckets.windows();
        // Weighing comes last, and takes the place of all but the buckets.
        Allocator afterwards = allocator.overlay();
        weighing = switch (plan.coordinates()) {
            case XYZZ -> new XyzzWeighing(buckets, card, afterwards);
            case AFFINE -> new AffineWeighing(buckets, card, afterwards);
        };
        planes = allocator.take(passPoints * Fr.BYTES);
        List<Windows.Run> runs = windows.runs(plan.sortDigits() / passPoints, BucketSort.MAX_BUCKETS);
        sortDigits =
                passPoints * runs.stream().mapToInt(Windows.Run::windows).max().orElseThrow();
        sortBuckets = runs.stream().mapToInt(Windows.Run::buckets).max().orElseThrow();
        fillers = Stream.generate(() -> new Filler(group, plan.coordinates(), sortDigits, sortBuckets, card, allocator))
                .limit(plan.twoStreams() && runs.size() > 1 ? 2 : 1)
                .toList();
        allocator.skipPast(afterwards);
    }

    @Override
    public void add(GpuStream stream, long firstPoint, DeviceBuffer points, ScalarSource scalars) {
        long total = points.bytes() / group.affineBytes();
        long passPoints = planes.bytes() / Fr.BYTES;
        for (long done = 0; done < total; done += passPoints) {
            Digits digits = new Digits(windows, planes.slice(0, Math.min(total - done, passPoints) * Fr.BYTES));
            scalars.recode(stream, digits, Math.toIntExact(firstPoint + done));
            pass(stream, digits, points.from(done * group.affineBytes()), firstPoint + done == 0);
        }
    }

    @Override
    public void finish(GpuStream stream, DeviceBuffer result) {
        weighing.weigh(stream, result);
    }

    @Override
    public Point read(MemorySegment result) {
        return windows.combine(window -> weighing.windowSum(result, window));
    }

    /** Two streams take the runs in turn. The second begins one sort late, so that each sorts while the other adds. */
    private void pass(GpuStream stream, Digits digits, DeviceBuffer points, boolean fresh) {
        List<Windows.Run> runs = windows.runs(sortDigits / digits.count(), sortBuckets);
        int streamCount = Math.min(fillers.size(), runs.size());
        List<GpuStream> streams = new ArrayList<>(List.of(stream));
        for (int i = 0; i < runs.size(); i++) {
            Filler filler = fillers.get(i % streamCount);
            GpuStream own = streams.get(i % streamCount);
            Lanes.Cut cut = filler.sort(own, digits.planes(), digits.count(), runs.get(i), fresh);
            if (streams.size() < streamCount) {
                streams.add(stream.fork());
            }
            filler.fill(own, cut, points, buckets.of(cut.run()), streamCount == 2 && (i | 1) < runs.size());
        }
        if (streamCount == 2) {
            stream.join();
        }
    }
}
