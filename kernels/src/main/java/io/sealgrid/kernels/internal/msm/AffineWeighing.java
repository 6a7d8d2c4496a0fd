package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Sees a window as a table of C columns. Bucket k lies in row k / C and column k % C, so only the sums of the rows and
 * columns need weights. That takes two affine additions a bucket, and not two full ones.
 */
final class AffineWeighing implements Weighing {
    /** The lines are too few to fill a card, so short chains of additions count for more than few additions. */
    private static final int MIN_LINES_PER_THREAD = 2;

    /** The windows of one width. */
    private record Tables(Windows.Run run, int width, int height, LineSums columns, LineSums rows) {}

    private final Group group;
    private final Windows windows;
    private final List<Tables> byWidth;
    private final Weigher columnWeigher;
    private final Weigher rowWeigher;

    AffineWeighing(Buckets buckets, Card card, Allocator allocator) {
        group = buckets.group();
        windows = buckets.windows();
        byWidth = windows.runs().stream()
                .map(run -> tables(run, buckets.of(run), card, allocator))
                .toList();
        columnWeigher = new Weigher(group, MIN_LINES_PER_THREAD, card, allocator);
        rowWeigher = new Weigher(group, MIN_LINES_PER_THREAD, card, allocator);
    }

    /** The columns weigh k % C + 1, and the rows k / C, which leaves the first row out. */
    @Override
    public void weigh(GpuStream stream, DeviceBuffer result) {
        GpuStream side = stream.fork();
        for (Tables tables : byWidth) {
            columnWeigher.weigh(
                    stream, tables.columns().sum(stream), tables.run(), tables.width(), tables.width(), result);
        }
        DeviceBuffer rowSums = result.from((long) windows.count() * group.jacobianBytes());
        for (Tables tables : byWidth) {
            DeviceBuffer laterRows = tables.rows().sum(side).from(Coordinates.XYZZ.bytes(group));
            rowWeigher.weigh(side, laterRows, tables.run(), tables.height() - 1, tables.height(), rowSums);
        }
        stream.join();
    }

    @Override
    public Point windowSum(MemorySegment result, int window) {
        return group.readJacobian(result, windows.count() + window)
                .doubled(log2Columns(windows.width(window)))
                .plus(group.readJacobian(result, window));
    }

    private Tables tables(Windows.Run run, DeviceBuffer buckets, Card card, Allocator allocator) {
        int width = 1 << log2Columns(run.width());
        int height = run.bucketsPerWindow() / width;
        return new Tables(
                run,
                width,
                height,
                new LineSums(group, Coordinates.AFFINE, buckets, width, height, card, allocator),
                new LineSums(group, Coordinates.AFFINE, buckets, 1, width, card, allocator));
    }

    private static int log2Columns(int windowWidth) {
        return windowWidth / 2;
    }
}
