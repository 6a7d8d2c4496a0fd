package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.proofs.curve.Point;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** By running sums over the buckets themselves. */
final class XyzzWeighing implements Weighing {
    /** With fewer buckets a thread, weighing them by their place would cost more than summing them. */
    private static final int MIN_BUCKETS_PER_THREAD = 16;

    private final Buckets buckets;
    private final List<Weigher> weighers;

    XyzzWeighing(Buckets buckets, Card card, Allocator allocator) {
        this.buckets = buckets;
        weighers = buckets.windows().runs().stream()
                .map(_ -> new Weigher(buckets.group(), MIN_BUCKETS_PER_THREAD, card, allocator))
                .toList();
    }

    /** Windows have two widths at most. Side by side, a small MSM waits only once for the long chains of additions. */
    @Override
    public void weigh(GpuStream stream, DeviceBuffer result) {
        List<GpuStream> streams = List.of(stream, stream.fork());
        List<Windows.Run> runs = buckets.windows().runs();
        for (int i = 0; i < runs.size(); i++) {
            Windows.Run run = runs.get(i);
            int size = run.bucketsPerWindow();
            weighers.get(i).weigh(streams.get(i), buckets.of(run), run, size, size, result);
        }
        stream.join();
    }

    @Override
    public Point windowSum(MemorySegment result, int window) {
        return buckets.group().readJacobian(result, window);
    }
}
