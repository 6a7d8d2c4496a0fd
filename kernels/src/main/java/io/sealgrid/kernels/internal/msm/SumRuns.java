package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.proofs.curve.Group;

/** Each block sums a run of XYZZ points: to one more, or, the {@code last} time, to a Jacobian point for the host. */
record SumRuns(Group group, DeviceBuffer sums, boolean last, DeviceBuffer points, int run) implements PointKernel {}
