package io.sealgrid.proofs.curve;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.sealgrid.proofs.internal.blst.BlstCalls;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Points that no honest prover makes. */
public final class BadPoints {
    private BadPoints() {}

    /** A point of the curve. The cofactor is over 2^125, so one found by trial is not in the subgroup. */
    public static Point outsideSubgroup(Group group) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment affine = arena.allocate(group.affineBytes(), Long.BYTES);
            int x = 1;
            while (uncompress(group, x, affine) != 0) {
                x++;
            }
            return group.readAffine(affine, 0);
        }
    }

    /** The compressed form of an x for which the curve has no y. */
    public static byte[] compressedOffCurve(Group group) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment affine = arena.allocate(group.affineBytes(), Long.BYTES);
            int x = 1;
            while (uncompress(group, x, affine) == 0) {
                x++;
            }
            return compressed(group, x);
        }
    }

    /** The generator with one bit of y changed. */
    public static Point offCurve(Group group) {
        byte[] affine = new byte[group.affineBytes()];
        group.generator().writeAffine(MemorySegment.ofArray(affine), 0);
        affine[group.coordinateBytes()] ^= 1;
        return group.readAffine(MemorySegment.ofArray(affine), 0);
    }

    private static int uncompress(Group group, int x, MemorySegment affine) {
        try (Arena arena = Arena.ofConfined()) {
            return BlstCalls.status(
                    group.symbol("_uncompress"), affine, arena.allocateFrom(JAVA_BYTE, compressed(group, x)));
        }
    }

    private static byte[] compressed(Group group, int x) {
        byte[] encoded = new byte[group.coordinateBytes()];
        encoded[0] = (byte) 0x80;
        encoded[encoded.length - 1] = (byte) x;
        return encoded;
    }
}
