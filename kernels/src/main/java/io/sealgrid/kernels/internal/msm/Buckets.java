package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.proofs.curve.Group;

/** The buckets of all windows of an MSM. */
record Buckets(Group group, Coordinates coordinates, Windows windows, DeviceBuffer points) {
    Buckets(Group group, Coordinates coordinates, Windows windows, Allocator allocator) {
        this(group, coordinates, windows, allocator.take(windows.buckets() * coordinates.bytes(group)));
    }

    DeviceBuffer of(Windows.Run run) {
        long bytes = coordinates.bytes(group);
        return points.slice(windows.bucketsBefore(run.firstWindow()) * bytes, run.buckets() * bytes);
    }
}
