package io.sealgrid.kernels.cuda;

/** Hands out device memory, aligned for any kernel. Whoever made the allocator frees it all at once. */
interface Allocator {
    DeviceBuffer take(long bytes);
}
