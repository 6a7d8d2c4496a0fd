package io.sealgrid.kernels.internal.quotient;

import io.sealgrid.kernels.internal.circuit.Rows;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.Timeline;
import io.sealgrid.kernels.internal.msm.ScalarSource;
import io.sealgrid.proofs.curve.Point;

/** Turns the rows of a witness into the scalars for a key's section h. */
public sealed interface Quotient permits CosetQuotient, SlopeQuotient {
    /** Uploads what lasts. */
    void load(GpuStream stream);

    /** The scalars stay in the {@link Workspace#result} until that is used again. Its other memory is free at once. */
    ScalarSource compute(Timeline timeline, Rows rows);

    /** The scalars may be off by a constant factor. This takes it out of their sum. */
    Point corrected(Point sum);
}
