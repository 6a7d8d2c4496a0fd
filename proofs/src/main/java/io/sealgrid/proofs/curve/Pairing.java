package io.sealgrid.proofs.curve;

import static com.google.common.base.Preconditions.checkArgument;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.sealgrid.proofs.internal.blst.BlstCalls;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** An immutable product of pairings. The costly final exponentiation is put off until {@link #isOne}. */
public final class Pairing {
    private static final int FP12_BYTES = 12 * 48;

    private final long[] millerValue;

    private Pairing(MemorySegment millerValue) {
        this.millerValue = millerValue.toArray(JAVA_LONG);
    }

    /** e(p, q), for p in G1 and q in G2. */
    public static Pairing of(Point p, Point q) {
        checkArgument(p.group() == Group.G1 && q.group() == Group.G2, "a pairing takes G1, then G2");
        if (p.isIdentity() || q.isIdentity()) {
            return new Pairing(BlstCalls.constant("blst_fp12_one", FP12_BYTES));
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(FP12_BYTES, Long.BYTES);
            BlstCalls.call("blst_miller_loop", value, q.toAffine(arena), p.toAffine(arena));
            return new Pairing(value);
        }
    }

    public Pairing times(Pairing other) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocateFrom(JAVA_LONG, millerValue);
            BlstCalls.call("blst_fp12_mul", value, value, arena.allocateFrom(JAVA_LONG, other.millerValue));
            return new Pairing(value);
        }
    }

    public boolean isOne() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(FP12_BYTES, Long.BYTES);
            BlstCalls.call("blst_final_exp", value, arena.allocateFrom(JAVA_LONG, millerValue));
            return BlstCalls.test("blst_fp12_is_one", value);
        }
    }
}
