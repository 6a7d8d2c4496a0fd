package io.sealgrid.kernels.internal.driver;

/** Hands out device memory, aligned for any kernel. Whoever made the allocator frees it all at once. */
public interface Allocator {
    DeviceBuffer take(long bytes);
}
