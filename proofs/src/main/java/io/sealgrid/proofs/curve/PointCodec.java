package io.sealgrid.proofs.curve;

import static com.google.common.base.Preconditions.checkArgument;
import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.internal.blst.BlstCalls;
import io.sealgrid.proofs.internal.blst.BlstLibrary;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.ByteOrder;

/**
 * Converts vectors of points between the uncompressed Zcash encoding of key files and the affine form in memory. Both
 * have the same size. The segments must be native, distinct, and stay open during the call.
 */
public final class PointCodec {
    private static final int COMPRESSED_FLAG = 0x80;
    private static final int IDENTITY_FLAG = 0x40;
    private static final int BAD_ENCODING = 1;
    private static final int NOT_ON_CURVE = 2;
    private static final int FP_BYTES = 48;
    private static final long MODULUS_TOP_LIMB = 0x1a0111ea397fe69aL;
    private static final ValueLayout.OfLong BIG_ENDIAN = JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);

    private PointCodec() {}

    /**
     * Checks that each point is on the curve and, as bellperson demands of keys, not the identity. The subgroup is not
     * checked: that costs hundreds of times more.
     *
     * @param firstIndex the number that an error message gives to the first point
     * @throws InvalidInputException such as "point 7 is not on the curve"
     */
    public static void decode(Group group, MemorySegment encoded, MemorySegment points, long firstIndex) {
        checkVectors(group, encoded, points);
        int size = group.affineBytes();
        for (long at = 0; at < encoded.byteSize(); at += size) {
            if (decodeUsual(group, encoded, points, at)) {
                continue;
            }
            int flags = encoded.get(JAVA_BYTE, at);
            int status = (flags & COMPRESSED_FLAG) != 0
                    ? BAD_ENCODING
                    : deserialize(group, points.address() + at, encoded.address() + at);
            if (status != 0 || (flags & IDENTITY_FLAG) != 0) {
                throw new InvalidInputException("point " + (firstIndex + at / size) + " "
                        + (status == 0 ? "is the identity" : describe(status)));
            }
        }
    }

    public static void encode(Group group, MemorySegment points, MemorySegment encoded) {
        checkVectors(group, points, encoded);
        for (long at = 0; at < points.byteSize(); at += group.affineBytes()) {
            serialize(group, encoded.address() + at, points.address() + at);
        }
    }

    /** What a {@code BLST_ERROR} says about a point. */
    static String describe(int status) {
        return switch (status) {
            case BAD_ENCODING -> "is malformed";
            case NOT_ON_CURVE -> "is not on the curve";
            default -> "is outside the subgroup";
        };
    }

    /**
     * Decodes a point that is plainly good, and leaves the rest to blst's own decoder, which is slower because it goes
     * byte by byte. A small top limb rules out flags as well as numbers past the modulus.
     */
    private static boolean decodeUsual(Group group, MemorySegment encoded, MemorySegment points, long at) {
        // In G2 the file has the imaginary part of each coordinate first.
        int swap = group.coordinateBytes() / FP_BYTES - 1;
        try {
            for (int number = 0; number < group.affineBytes() / FP_BYTES; number++) {
                long from = at + (long) (number ^ swap) * FP_BYTES;
                long to = at + (long) number * FP_BYTES;
                long top = encoded.get(BIG_ENDIAN, from);
                if (top <= 0 || top >= MODULUS_TOP_LIMB) {
                    return false;
                }
                for (int i = 0; i < FP_BYTES; i += Long.BYTES) {
                    points.set(JAVA_LONG_UNALIGNED, to + i, encoded.get(BIG_ENDIAN, from + FP_BYTES - Long.BYTES - i));
                }
                Handles.TO_MONTGOMERY.invokeExact(points.address() + to, points.address() + to);
            }
            return group == Group.G1
                    ? (boolean) Handles.ON_CURVE_G1.invokeExact(points.address() + at)
                    : (boolean) Handles.ON_CURVE_G2.invokeExact(points.address() + at);
        } catch (Throwable t) {
            throw BlstCalls.failure(t);
        }
    }

    private static void checkVectors(Group group, MemorySegment from, MemorySegment to) {
        BlstLibrary.symbols(); // Fails with the reason, which the initialiser of Handles would hide.
        checkArgument(from.isNative() && from.scope().isAlive(), "the source must be open native memory");
        checkArgument(to.isNative() && to.scope().isAlive() && !to.isReadOnly(), "the target must be writable memory");
        checkArgument(from.byteSize() == to.byteSize() && from.byteSize() % group.affineBytes() == 0, "wrong size");
    }

    private static int deserialize(Group group, long point, long encoded) {
        try {
            return group == Group.G1
                    ? (int) Handles.DESERIALIZE_G1.invokeExact(point, encoded)
                    : (int) Handles.DESERIALIZE_G2.invokeExact(point, encoded);
        } catch (Throwable t) {
            throw BlstCalls.failure(t);
        }
    }

    private static void serialize(Group group, long encoded, long point) {
        try {
            if (group == Group.G1) {
                Handles.SERIALIZE_G1.invokeExact(encoded, point);
            } else {
                Handles.SERIALIZE_G2.invokeExact(encoded, point);
            }
        } catch (Throwable t) {
            throw BlstCalls.failure(t);
        }
    }

    private static final class Handles {
        static final MethodHandle DESERIALIZE_G1 = deserializer(Group.G1);
        static final MethodHandle DESERIALIZE_G2 = deserializer(Group.G2);
        static final MethodHandle SERIALIZE_G1 = BlstCalls.shortProcedure("blst_p1_affine_serialize", 2);
        static final MethodHandle SERIALIZE_G2 = BlstCalls.shortProcedure("blst_p2_affine_serialize", 2);
        static final MethodHandle TO_MONTGOMERY = BlstCalls.shortProcedure("blst_fp_to", 2);
        static final MethodHandle ON_CURVE_G1 = curveTest(Group.G1);
        static final MethodHandle ON_CURVE_G2 = curveTest(Group.G2);

        private static MethodHandle curveTest(Group group) {
            return BlstCalls.link(
                    group.symbol("_affine_on_curve"),
                    FunctionDescriptor.of(JAVA_BOOLEAN, JAVA_LONG),
                    Linker.Option.critical(false));
        }

        private static MethodHandle deserializer(Group group) {
            return BlstCalls.link(
                    group.symbol("_deserialize"),
                    FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG),
                    Linker.Option.critical(false));
        }
    }
}
