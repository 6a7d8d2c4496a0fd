package io.sealgrid.proofs.curve;

import static com.google.common.base.Preconditions.checkArgument;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.internal.blst.BlstCalls;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * One of the two groups of prime order r that the pairing takes.
 *
 * <p>The forms in memory are blst's. A coordinate is six little-endian Montgomery limbs in G1, and two such numbers
 * (real part first) in G2. An affine point is (x, y), with (0, 0) for the identity. A Jacobian point (X, Y, Z) stands
 * for (X/Z^2, Y/Z^3), with Z = 0 for the identity.
 */
public enum Group {
    G1(48, "blst_p1"),
    G2(96, "blst_p2");

    private final int coordinateBytes;
    private final String symbolPrefix;

    Group(int coordinateBytes, String symbolPrefix) {
        this.coordinateBytes = coordinateBytes;
        this.symbolPrefix = symbolPrefix;
    }

    /** The size of a coordinate in memory, and of a compressed point. */
    public int coordinateBytes() {
        return coordinateBytes;
    }

    /** The size of an affine point in memory, and of an uncompressed one in a file. */
    public int affineBytes() {
        return 2 * coordinateBytes;
    }

    public int jacobianBytes() {
        return 3 * coordinateBytes;
    }

    public Point identity() {
        return new Point(this, new long[jacobianBytes() / Long.BYTES]);
    }

    public Point generator() {
        return readJacobian(BlstCalls.constant(symbol("_generator"), jacobianBytes()), 0);
    }

    /** Element {@code index} of a vector of affine points, unchecked. */
    public Point readAffine(MemorySegment points, long index) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment affine = arena.allocate(affineBytes(), Long.BYTES)
                    .copyFrom(points.asSlice(index * affineBytes(), affineBytes()));
            MemorySegment jacobian = arena.allocate(jacobianBytes(), Long.BYTES);
            BlstCalls.call(symbol("_from_affine"), jacobian, affine);
            return readJacobian(jacobian, 0);
        }
    }

    /** Element {@code index} of a vector of Jacobian points, unchecked. */
    public Point readJacobian(MemorySegment points, long index) {
        return new Point(
                this, points.asSlice(index * jacobianBytes(), jacobianBytes()).toArray(JAVA_LONG_UNALIGNED));
    }

    /**
     * Reads the compressed Zcash encoding of a member of this group.
     *
     * @throws InvalidInputException if it is malformed, off the curve or outside the subgroup
     */
    public Point decompress(byte[] encoded) {
        checkArgument(encoded.length == coordinateBytes, "a compressed point has %s bytes", coordinateBytes);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment affine = arena.allocate(affineBytes(), Long.BYTES);
            int status = BlstCalls.status(symbol("_uncompress"), affine, arena.allocateFrom(JAVA_BYTE, encoded));
            if (status != 0) {
                throw new InvalidInputException("the point " + PointCodec.describe(status));
            }
            Point point = readAffine(affine, 0);
            if (!point.isInGroup()) {
                throw new InvalidInputException("the point is outside the subgroup");
            }
            return point;
        }
    }

    String symbol(String suffix) {
        return symbolPrefix + suffix;
    }
}
