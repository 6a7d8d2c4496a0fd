package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.proofs.curve.Group;

/** What the kernels that add points have in common, as in curve.cuh. */
public final class PointKernels {
    public static final int THREADS = 128;

    /** Fills a multiprocessor a whole number of times in either group: it holds 3 blocks in G1 and 2 in G2. */
    private static final int BLOCKS_PER_MULTIPROCESSOR = 6;

    private PointKernels() {}

    static String name(String kernel, Group group) {
        return kernel + (group == Group.G1 ? "_g1" : "_g2");
    }

    static long xyzzBytes(Group group) {
        return 4L * group.coordinateBytes();
    }

    /** The grid of a kernel that can split its work in any way. */
    static int fullGrid(Card card) {
        return BLOCKS_PER_MULTIPROCESSOR * card.multiprocessors();
    }

    /** Sums each run of XYZZ points to one more. */
    static void sumRuns(
            GpuStream stream, Group group, DeviceBuffer points, int runs, int runLength, DeviceBuffer sums) {
        stream.launch(name("sum_runs", group), runs, THREADS, sums.address(), 0, points.address(), runLength);
    }

    /** Sums each run of XYZZ points to a Jacobian point, for the host. */
    static void finishRuns(
            GpuStream stream, Group group, DeviceBuffer points, int runs, int runLength, DeviceBuffer sums) {
        stream.launch(name("sum_runs", group), runs, THREADS, sums.address(), 1, points.address(), runLength);
    }
}
