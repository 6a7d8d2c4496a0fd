package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.proofs.curve.Group;

/**
 * A multi-scalar multiplication by the bucket method. The buckets of all windows stay in memory, so the points may come
 * in chunks and are each needed only once. buckets.cuh has the kernels.
 */
public final class BucketMsm {
    /** With fewer buckets a thread, weighing them by their place would cost more than summing them. */
    private static final int MIN_BUCKETS_PER_THREAD = 16;

    private static final int POINTS_PER_PIECE = 1024;
    private static final int PIECES_PER_BLOCK = 4;

    private final Group group;
    private final Digits digits;
    private final int fullGrid;
    private final DeviceBuffer buckets;
    private final DeviceBuffer parts;
    private final BucketSort sort;
    private final DeviceBuffer pieceSums;

    /** Sorts at most {@code maxDigits} digits at a time, which also limits a chunk to so many points. */
    public BucketMsm(Group group, Digits digits, long maxDigits, Card card, Allocator allocator) {
        this.group = group;
        this.digits = digits;
        Windows windows = digits.windows();
        fullGrid = PointKernels.fullGrid(card);
        buckets = allocator.take(windows.buckets() * PointKernels.xyzzBytes(group));
        parts = allocator.take(Math.max(fullGrid, windows.count()) * PointKernels.xyzzBytes(group));
        sort = new BucketSort(
                Math.min(maxDigits, (long) digits.count() * windows.count()), windows.buckets(), allocator);
        pieceSums = allocator.take(sort.maxDigits() / POINTS_PER_PIECE * PointKernels.xyzzBytes(group));
    }

    public Digits digits() {
        return digits;
    }

    /** Adds affine points times their digits. A sum begins with point 0, and must have at least that one. */
    public void add(GpuStream stream, long firstPoint, DeviceBuffer points) {
        long total = points.bytes() / group.affineBytes();
        for (long done = 0; done < total; done += sort.maxDigits()) {
            int count = (int) Math.min(total - done, sort.maxDigits());
            long address = points.from(done * group.affineBytes()).address();
            for (Windows.Run run : digits.windows().runs(sort.maxDigits() / count, BucketSort.MAX_BUCKETS)) {
                fill(stream, run, firstPoint + done, count, address);
            }
        }
    }

    /** Writes what {@link Windows#combine} takes. */
    public void finish(GpuStream stream, DeviceBuffer windowSums) {
        for (Windows.Run run : digits.windows().runs(Long.MAX_VALUE, Long.MAX_VALUE)) {
            int size = run.bucketsPerWindow();
            int maxThreads = Math.max(1, fullGrid / run.windows()) * PointKernels.THREADS;
            int perThread = Math.max(MIN_BUCKETS_PER_THREAD, Math.ceilDiv(size, maxThreads));
            int blocksPerWindow = Math.ceilDiv(size, perThread * PointKernels.THREADS);
            stream.launch(
                    PointKernels.name("weigh_buckets", group),
                    (long) blocksPerWindow * run.windows(),
                    PointKernels.THREADS,
                    parts.address(),
                    bucketsOf(run),
                    size,
                    perThread,
                    blocksPerWindow);
            PointKernels.finishRuns(
                    stream,
                    group,
                    parts,
                    run.windows(),
                    blocksPerWindow,
                    windowSums.from((long) run.firstWindow() * group.jacobianBytes()));
        }
    }

    private void fill(GpuStream stream, Windows.Run run, long firstPoint, int count, long points) {
        int maxLight = sort.sort(stream, digits, run, firstPoint, count);
        long sorted = sort.sorted.address();
        long starts = sort.starts.address();
        stream.launchFor(
                PointKernels.name("fill_buckets", group),
                run.buckets(),
                PointKernels.THREADS,
                bucketsOf(run),
                run.buckets(),
                firstPoint == 0 ? 1 : 0,
                points,
                sorted,
                starts,
                sort.order.address(),
                maxLight,
                sort.heavy.address());
        long pieces = (long) count * run.windows() / POINTS_PER_PIECE;
        stream.launch(
                PointKernels.name("sum_pieces", group),
                Math.ceilDiv(pieces, PIECES_PER_BLOCK),
                PointKernels.THREADS,
                pieceSums.address(),
                points,
                sorted,
                starts,
                run.buckets());
        stream.launch(
                PointKernels.name("fill_heavy_buckets", group),
                fullGrid,
                PointKernels.THREADS,
                bucketsOf(run),
                points,
                sorted,
                starts,
                sort.heavy.address(),
                pieceSums.address());
    }

    private long bucketsOf(Windows.Run run) {
        return buckets.from(digits.windows().bucketsBefore(run.firstWindow()) * PointKernels.xyzzBytes(group))
                .address();
    }
}
