package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.DeviceBuffer;

/** Where the sums of lanes go. Nearly all belong to a bucket, and the rest to a part of a crowded one. */
record Targets(DeviceBuffer buckets, DeviceBuffer parts, int bucketCount) {}
