package io.sealgrid.proofs.internal.pairing;

import static com.google.common.base.Preconditions.checkArgument;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.internal.blst.BlstCalls;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * An immutable value of the pairing: an element {@code c0 + c1 W} of order r in Fp12, where c0 and c1 lie in Fp6.
 *
 * <p>Both encodings list coefficients in Fp from the lowest, each as 48 little-endian bytes of its plain value.
 */
public final class Gt {
    static final int FP_BYTES = 48;
    static final int BYTES = 12 * FP_BYTES;
    public static final int COMPRESSED_BYTES = BYTES / 2;

    private final long[] limbs;

    private Gt(MemorySegment value) {
        limbs = value.toArray(JAVA_LONG);
    }

    /** The final exponentiation. blst's gives the cube of the textbook pairing, and transcripts depend on that. */
    static Gt ofMillerValue(MemorySegment value) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(BYTES, Long.BYTES);
            BlstCalls.call("blst_final_exp", result, value);
            return new Gt(result);
        }
    }

    /**
     * The inverse of {@link #compress}: {@code (b + W) / (b - W)}.
     *
     * @throws InvalidInputException if a coefficient is not below the modulus, or the result is not of order r
     */
    public static Gt decompress(byte[] encoded) {
        checkArgument(encoded.length == COMPRESSED_BYTES, "a compressed value has %s bytes", COMPRESSED_BYTES);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocateFrom(JAVA_BYTE, encoded);
            MemorySegment value = arena.allocate(BYTES, Long.BYTES);
            for (int at = 0; at < COMPRESSED_BYTES; at += FP_BYTES) {
                BlstCalls.call("blst_fp_from_lendian", value.asSlice(at), bytes.asSlice(at));
            }
            if (!Arrays.equals(encode(value, COMPRESSED_BYTES), encoded)) {
                throw new InvalidInputException("the pairing value is malformed");
            }
            value.asSlice(COMPRESSED_BYTES).copyFrom(one().asSlice(0, FP_BYTES));
            MemorySegment conjugate = arena.allocate(BYTES, Long.BYTES).copyFrom(value);
            BlstCalls.call("blst_fp12_conjugate", conjugate);
            divide(value, conjugate, arena);
            if (!BlstCalls.test("blst_fp12_in_group", value)) {
                throw new InvalidInputException("the pairing value is outside the subgroup");
            }
            return new Gt(value);
        }
    }

    /** {@code b = (c0 + 1) / c1}, which is half the size. The identity has no such form, and will not decompress. */
    public byte[] compress() {
        try (Arena arena = Arena.ofConfined()) {
            // blst exports no arithmetic of Fp6, so both halves are taken as elements of Fp12.
            MemorySegment c0 = arena.allocateFrom(JAVA_LONG, limbs);
            MemorySegment c1 = arena.allocate(BYTES, Long.BYTES).copyFrom(c0.asSlice(COMPRESSED_BYTES));
            c0.asSlice(COMPRESSED_BYTES).fill((byte) 0);
            BlstCalls.call("blst_fp_add", c0, c0, one());
            divide(c0, c1, arena);
            return encode(c0, COMPRESSED_BYTES);
        }
    }

    /** c0, then c1. */
    public byte[] toBytes() {
        try (Arena arena = Arena.ofConfined()) {
            return encode(arena.allocateFrom(JAVA_LONG, limbs), BYTES);
        }
    }

    public Gt times(Gt other) {
        return changed((arena, product) ->
                BlstCalls.call("blst_fp12_mul", product, product, arena.allocateFrom(JAVA_LONG, other.limbs)));
    }

    public Gt inverse() {
        return changed((_, value) -> BlstCalls.call("blst_fp12_conjugate", value));
    }

    /** The time depends on the exponent, so it must be public. */
    public Gt pow(Fr exponent) {
        BigInteger bits = exponent.toBigInteger();
        return changed((arena, power) -> {
            MemorySegment base = arena.allocateFrom(JAVA_LONG, limbs);
            power.copyFrom(one());
            for (int bit = bits.bitLength() - 1; bit >= 0; bit--) {
                BlstCalls.call("blst_fp12_cyclotomic_sqr", power, power);
                if (bits.testBit(bit)) {
                    BlstCalls.call("blst_fp12_mul", power, power, base);
                }
            }
        });
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Gt that && Arrays.equals(limbs, that.limbs);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(limbs);
    }

    @Override
    public String toString() {
        return "Gt:" + HexFormat.of().formatHex(toBytes());
    }

    static MemorySegment one() {
        return BlstCalls.constant("blst_fp12_one", BYTES);
    }

    private static void divide(MemorySegment value, MemorySegment divisor, Arena arena) {
        MemorySegment inverse = arena.allocate(BYTES, Long.BYTES);
        BlstCalls.call("blst_fp12_inverse", inverse, divisor);
        BlstCalls.call("blst_fp12_mul", value, value, inverse);
    }

    private static byte[] encode(MemorySegment value, int length) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocate(length);
            for (int at = 0; at < length; at += FP_BYTES) {
                BlstCalls.call("blst_lendian_from_fp", bytes.asSlice(at), value.asSlice(at));
            }
            return bytes.toArray(JAVA_BYTE);
        }
    }

    private Gt changed(BiConsumer<Arena, MemorySegment> changeInPlace) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment copy = arena.allocateFrom(JAVA_LONG, limbs);
            changeInPlace.accept(arena, copy);
            return new Gt(copy);
        }
    }
}
