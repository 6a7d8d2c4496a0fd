package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.Allocator;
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
    private final List<Buckets.Worker> workers;

    BucketMsm(Group group, Windows windows, Buckets buckets, long passPoints, MsmPlan plan, Allocator allocator) {
        this.group = group;
        this.windows = windows;
        this.buckets = buckets;
        planes = allocator.take(passPoints * Fr.BYTES);
        List<Windows.Run> runs = windows.runs(plan.sortDigits() / passPoints, BucketSort.MAX_BUCKETS);
        sortDigits =
                passPoints * runs.stream().mapToInt(Windows.Run::windows).max().orElseThrow();
        sortBuckets = runs.stream().mapToInt(Windows.Run::buckets).max().orElseThrow();
        workers = Stream.generate(() -> buckets.newWorker(sortDigits, sortBuckets, allocator))
                .limit(plan.twoStreams() && runs.size() > 1 ? 2 : 1)
                .toList();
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
        buckets.weigh(stream, result);
    }

    @Override
    public Point read(MemorySegment result) {
        return windows.combine(window -> buckets.windowSum(result, window));
    }

    /** Two streams take the runs in turn. The second begins one sort late, so that each sorts while the other adds. */
    private void pass(GpuStream stream, Digits digits, DeviceBuffer points, boolean fresh) {
        List<Windows.Run> runs = windows.runs(sortDigits / digits.count(), sortBuckets);
        int streamCount = Math.min(workers.size(), runs.size());
        List<GpuStream> streams = new ArrayList<>(List.of(stream));
        for (int i = 0; i < runs.size(); i++) {
            Buckets.Worker worker = workers.get(i % streamCount);
            GpuStream own = streams.get(i % streamCount);
            worker.sort().sort(own, digits, runs.get(i));
            Lanes.Cut cut = worker.lanes().cut(own, worker.sort(), runs.get(i), digits.count(), fresh);
            if (streams.size() < streamCount) {
                streams.add(stream.fork());
            }
            worker.filler().fill(own, cut, points, streamCount == 2 && (i | 1) < runs.size());
        }
        if (streamCount == 2) {
            stream.join();
        }
    }
}
