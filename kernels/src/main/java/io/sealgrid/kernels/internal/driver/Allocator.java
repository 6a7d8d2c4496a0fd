package io.sealgrid.kernels.internal.driver;

/** Hands out device memory, aligned for any kernel. Whoever made the allocator frees it all at once. */
public interface Allocator {
    DeviceBuffer take(long bytes);

    /** An allocator for a stage that never runs beside those of other overlays, so that they may share memory. */
    default Allocator overlay() {
        return this;
    }

    /** Keeps later pieces clear of those that an {@link #overlay} has handed out. */
    default void skipPast(Allocator overlay) {}
}
