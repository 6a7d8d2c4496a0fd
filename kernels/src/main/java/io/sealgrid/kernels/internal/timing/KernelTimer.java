package io.sealgrid.kernels.internal.timing;

import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.Gpu;
import io.sealgrid.kernels.internal.driver.GpuEvent;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.Region;
import io.sealgrid.kernels.internal.driver.Session;
import io.sealgrid.kernels.internal.driver.Timeline;
import io.sealgrid.kernels.internal.msm.Coordinates;
import io.sealgrid.kernels.internal.msm.Msm;
import io.sealgrid.kernels.internal.msm.MsmPlan;
import io.sealgrid.kernels.internal.msm.PointKernel;
import io.sealgrid.kernels.internal.msm.ScalarSource;
import io.sealgrid.kernels.internal.msm.Windows;
import io.sealgrid.kernels.internal.quotient.Transforms;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.field.Fr;
import java.time.Duration;
import java.util.function.Function;

/** Times an MSM or an NTT on random numbers in device memory. The points are on no curve, which the formulas never notice. */
public final class KernelTimer {
    /** The top limbs of p and r. */
    private static final int BASE_FIELD_TOP = 0x1a0111ea;

    private static final int SCALAR_FIELD_TOP = 0x73eda753;

    /** A trial has as many additions in a sort, and for a bucket, as a prover that streams. It takes 5 GiB at most. */
    private static final int TRIAL_WINDOWS = 13;

    private static final int TRIAL_LOG2_POINTS = 24;

    private record FillRandom(DeviceBuffer numbers, int count, int limbs, int topLimit) implements PointKernel {}

    private KernelTimer() {}

    /** Whether affine additions are the quicker ones on this card, which depends on its memory. Takes under a second. */
    public static boolean affineIsFaster(Gpu gpu, Group group) {
        long points = 1L << (group == Group.G1 ? TRIAL_LOG2_POINTS : TRIAL_LOG2_POINTS - 1);
        Function<Coordinates, Duration> time = coordinates -> msm(
                gpu,
                group,
                points,
                new MsmPlan(coordinates, new Windows(TRIAL_WINDOWS).buckets(), points, 5 * points, true),
                1);
        return time.apply(Coordinates.AFFINE).compareTo(time.apply(Coordinates.XYZZ)) < 0;
    }

    /** The least of so many runs, after one to warm up. */
    public static Duration msm(Gpu gpu, Group group, long points, MsmPlan plan, int runs) {
        try (Session session = new Session(gpu)) {
            GpuStream stream = session.newStream(false);
            DeviceBuffer bases =
                    random(session, stream, points * group.affineBytes(), Group.G1.coordinateBytes(), BASE_FIELD_TOP);
            ScalarSource scalars =
                    ScalarSource.plain(random(session, stream, points * Fr.BYTES, Fr.BYTES, SCALAR_FIELD_TOP));
            Region measured = Region.imaginary();
            plan.layOut(group, points, points, gpu.card(), measured);
            Msm msm = plan.layOut(group, points, points, gpu.card(), new Region(session.take(measured.neededBytes())));
            DeviceBuffer result = session.take(Msm.resultBytes(group));
            return least(session, stream, runs, () -> {
                msm.add(stream, 0, bases, scalars);
                msm.finish(stream, result);
            });
        }
    }

    /** The same for one transform. */
    public static Duration ntt(Gpu gpu, int log2Size, int runs) {
        try (Session session = new Session(gpu)) {
            Timeline.Streams streams = new Timeline.Streams(session, false);
            Timeline timeline = new Timeline(session, streams);
            Transforms transforms = new Transforms(log2Size, 1, session);
            transforms.load(streams.compute());
            DeviceBuffer values =
                    random(session, streams.compute(), (long) Fr.BYTES << log2Size, Fr.BYTES, SCALAR_FIELD_TOP);
            return least(session, streams.compute(), runs, () -> transforms.inverse(timeline, values));
        }
    }

    private static DeviceBuffer random(Session session, GpuStream stream, long bytes, int numberBytes, int topLimit) {
        DeviceBuffer numbers = session.take(bytes);
        int count = Math.toIntExact(bytes / numberBytes);
        stream.launchFor(count, new FillRandom(numbers, count, numberBytes / Integer.BYTES, topLimit));
        return numbers;
    }

    private static Duration least(Session session, GpuStream stream, int runs, Runnable work) {
        GpuEvent start = session.newEvent();
        GpuEvent end = session.newEvent();
        long least = Long.MAX_VALUE;
        work.run();
        for (int run = 0; run < runs; run++) {
            stream.record(start);
            work.run();
            stream.record(end);
            end.await();
            least = Math.min(least, start.nanosUntil(end));
        }
        return Duration.ofNanos(least);
    }
}
