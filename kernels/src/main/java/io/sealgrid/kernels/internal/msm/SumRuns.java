package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.proofs.curve.Group;

/** Each block sums a run of XYZZ points, to a Jacobian point for the host. lines.cuh has the kernel. */
record SumRuns(Group group, DeviceBuffer sums, DeviceBuffer points, int run) implements PointKernel {}
