package io.sealgrid.proofs.host;

import java.lang.foreign.MemorySegment;

/** Decides on which NUMA nodes the pages of a new block will lie. */
@FunctionalInterface
public interface Placement {
    /** Leaves it to the kernel, which puts each page beside the thread that first touches it. */
    Placement FIRST_TOUCH = _ -> {};

    /** Called once with the whole page-aligned block, before any of it is touched. */
    void place(MemorySegment block);
}
