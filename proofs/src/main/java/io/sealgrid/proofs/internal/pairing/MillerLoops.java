package io.sealgrid.proofs.internal.pairing;

import static io.sealgrid.proofs.internal.pairing.Gt.FP_BYTES;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.internal.blst.BlstCalls;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Several products of Miller loops that share their points of G2. Not thread-safe.
 *
 * <p>A loop has three parts of about equal cost: the lines of the G2 point, multiplying by their values at the G1
 * point, and squaring between them. Here the lines are made once for all products. Each product keeps one factor for
 * each line's place, so that it is squared only once, at the end.
 */
final class MillerLoops {
    /** The curve's parameter, without its minus sign. Each bit below the top has a line, and a set bit another. */
    private static final long PARAMETER = 0xd201_0000_0001_0000L;

    private static final int LINES = Long.SIZE - 1 + Long.bitCount(PARAMETER) - 1;
    private static final int FP2_BYTES = 2 * FP_BYTES;

    /** blst's line {@code (a, b, c)} has the value {@code (a, -2x b, 2y c)} at the point (x, y). */
    private static final int LINE_BYTES = 3 * FP2_BYTES;

    private static final MethodHandle MULTIPLY = BlstCalls.shortProcedure("blst_fp_mul", 3);
    private static final MethodHandle MULTIPLY_BY_LINE = BlstCalls.shortProcedure("blst_fp12_mul_by_xy00z0", 3);

    private final MemorySegment factors;
    private final MemorySegment lines;
    private final MemorySegment value;
    private final MemorySegment point;

    MillerLoops(int products, Arena arena) {
        factors = arena.allocate((long) products * LINES * Gt.BYTES, Long.BYTES);
        lines = arena.allocate((long) LINES * LINE_BYTES, Long.BYTES);
        value = arena.allocate(LINE_BYTES, Long.BYTES);
        point = arena.allocate(Group.G2.affineBytes(), Long.BYTES);
        MemorySegment one = Gt.one();
        for (long at = 0; at < factors.byteSize(); at += Gt.BYTES) {
            factors.asSlice(at).copyFrom(one);
        }
    }

    /** Sets the point of G2 for the next calls of {@link #multiply}. It must not be the identity. */
    void use(Point q) {
        q.writeAffine(point, 0);
        BlstCalls.call("blst_precompute_lines", lines, point);
    }

    /** Multiplies one product by the loop of a point of G1, which must not be the identity. */
    void multiply(int product, Point p) {
        p.writeAffine(point, 0);
        MemorySegment y = point.asSlice(FP_BYTES);
        BlstCalls.call("blst_fp_add", point, point, point);
        BlstCalls.call("blst_fp_cneg", point, point, 1L);
        BlstCalls.call("blst_fp_add", y, y, y);
        long factor = factorsOf(product).address();
        try {
            for (int i = 0; i < LINES; i++, factor += Gt.BYTES) {
                int line = i * LINE_BYTES;
                for (int at = 0; at < FP2_BYTES; at += Long.BYTES) {
                    value.set(JAVA_LONG, at, lines.get(JAVA_LONG, line + at));
                }
                for (int at = FP2_BYTES; at < LINE_BYTES; at += FP_BYTES) {
                    long coordinate = at < 2 * FP2_BYTES ? point.address() : y.address();
                    MULTIPLY.invokeExact(value.address() + at, lines.address() + line + at, coordinate);
                }
                MULTIPLY_BY_LINE.invokeExact(factor, factor, value.address());
            }
        } catch (Throwable t) {
            throw BlstCalls.failure(t);
        }
    }

    /** Writes the value of a product before its final exponentiation. */
    void finish(int product, MemorySegment result) {
        MemorySegment own = factorsOf(product);
        result.copyFrom(Gt.one());
        long line = 0;
        for (int bit = Long.SIZE - 2; bit >= 0; bit--) {
            BlstCalls.call("blst_fp12_sqr", result, result);
            for (long more = PARAMETER >>> bit & 1; more >= 0; more--) {
                BlstCalls.call("blst_fp12_mul", result, result, own.asSlice(line++ * Gt.BYTES));
            }
        }
        // The parameter is negative.
        BlstCalls.call("blst_fp12_conjugate", result);
    }

    private MemorySegment factorsOf(int product) {
        return factors.asSlice((long) product * LINES * Gt.BYTES, (long) LINES * Gt.BYTES);
    }
}
