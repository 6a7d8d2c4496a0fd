package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.Kernel;

/** A kernel that adds points, with the sizes of curve.cuh. */
public interface PointKernel extends Kernel {
    int THREADS = 128;

    @Override
    default int threadsPerBlock() {
        return THREADS;
    }

    /** The blocks of a kernel that can split its work in any way. A multiprocessor holds 3 in G1, and 2 in G2. */
    static int fullGrid(Card card) {
        return 6 * card.multiprocessors();
    }
}
