package io.sealgrid.proofs.groth16;

import io.sealgrid.proofs.r1cs.Circuit;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** The number of points in each section of a {@code .params} file, and where they lie once all are loaded: packed, in order. */
public record SrsLayout(long h, long l, long a, long b) {
    public static SrsLayout of(Circuit circuit) {
        // The quotient's degree is at most the domain's size less two.
        return new SrsLayout((1L << circuit.log2Domain()) - 1, circuit.aux(), circuit.aPoints(), circuit.bPoints());
    }

    public long points(Section section) {
        return switch (section) {
            case H -> h;
            case L -> l;
            case A -> a;
            case B1, B2 -> b;
        };
    }

    public long bytes(Section section) {
        return points(section) * section.group().affineBytes();
    }

    public long bytes() {
        return offset(Section.B2) + bytes(Section.B2);
    }

    public long offset(Section section) {
        return Arrays.stream(Section.values())
                .takeWhile(earlier -> earlier != section)
                .mapToLong(this::bytes)
                .sum();
    }

    public MemorySegment slice(MemorySegment block, Section section) {
        return block.asSlice(offset(section), bytes(section));
    }
}
