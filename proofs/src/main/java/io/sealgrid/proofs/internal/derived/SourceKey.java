package io.sealgrid.proofs.internal.derived;

import io.sealgrid.proofs.groth16.Section;
import java.lang.foreign.MemorySegment;
import java.util.function.LongConsumer;

/** The parameter file from which a key is derived, a section at a time. */
public interface SourceKey {
    KeyOrigin origin();

    /** Fills a native segment of the section's size with its affine points. */
    void read(Section section, MemorySegment points, LongConsumer bytesDone);
}
