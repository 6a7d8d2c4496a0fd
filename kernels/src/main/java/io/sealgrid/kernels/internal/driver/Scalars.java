package io.sealgrid.kernels.internal.driver;

import io.sealgrid.proofs.field.Fr;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Field elements as the kernels read them. */
public final class Scalars {
    private Scalars() {}

    /** A vector in Montgomery form, on the heap. */
    public static MemorySegment pack(List<Fr> values) {
        MemorySegment vector = MemorySegment.ofArray(new long[Fr.BYTES / Long.BYTES * values.size()]);
        for (int i = 0; i < values.size(); i++) {
            values.get(i).write(vector, i);
        }
        return vector;
    }
}
