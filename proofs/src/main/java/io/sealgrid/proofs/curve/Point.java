package io.sealgrid.proofs.curve;

import static com.google.common.base.Preconditions.checkArgument;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.internal.blst.BlstCalls;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** An immutable point of G1 or G2. An operation costs a microsecond or more, so bulk work belongs in a kernel. */
public final class Point {
    private final Group group;
    private final long[] jacobian;

    Point(Group group, long[] jacobian) {
        this.group = group;
        this.jacobian = jacobian;
    }

    public Group group() {
        return group;
    }

    public Point plus(Point other) {
        checkArgument(other.group == group, "cannot add a point of %s to one of %s", other.group, group);
        return changed(
                (arena, sum) -> BlstCalls.call(group.symbol("_add_or_double"), sum, sum, other.toJacobian(arena)));
    }

    public Point negate() {
        return changed((_, point) -> BlstCalls.call(group.symbol("_cneg"), point, 1L));
    }

    /** Takes the same time for every scalar, so it suits secrets. */
    public Point times(Fr scalar) {
        return changed((arena, product) -> BlstCalls.call(
                group.symbol("_mult"),
                product,
                toJacobian(arena),
                arena.allocateFrom(JAVA_BYTE, scalar.toBytes()),
                (long) Fr.BITS));
    }

    /** This times {@code 2^times}. */
    public Point doubled(int times) {
        return changed((_, point) -> {
            for (int i = 0; i < times; i++) {
                BlstCalls.call(group.symbol("_double"), point, point);
            }
        });
    }

    public boolean isIdentity() {
        return Arrays.stream(jacobian, jacobian.length / 3 * 2, jacobian.length).allMatch(limb -> limb == 0);
    }

    /** Whether this is on the curve and in the subgroup of order r, which a point read from memory need not be. */
    public boolean isInGroup() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment point = toJacobian(arena);
            return isIdentity()
                    || (BlstCalls.test(group.symbol("_on_curve"), point)
                            && BlstCalls.test(group.symbol(group == Group.G1 ? "_in_g1" : "_in_g2"), point));
        }
    }

    /** Stores this as element {@code index} of a vector of affine points. */
    public void writeAffine(MemorySegment points, long index) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment.copy(toAffine(arena), 0, points, index * group.affineBytes(), group.affineBytes());
        }
    }

    /** The compressed Zcash encoding. */
    public byte[] compress() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment encoded = arena.allocate(group.coordinateBytes());
            BlstCalls.call(group.symbol("_compress"), encoded, toJacobian(arena));
            return encoded.toArray(JAVA_BYTE);
        }
    }

    /** The uncompressed Zcash encoding, as in key files. */
    public byte[] toUncompressed() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment encoded = arena.allocate(group.affineBytes());
            PointCodec.encode(group, toAffine(arena), encoded);
            return encoded.toArray(JAVA_BYTE);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Point that && group == that.group && Arrays.equals(affineLimbs(), that.affineLimbs());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(affineLimbs());
    }

    @Override
    public String toString() {
        return group + ":" + HexFormat.of().formatHex(compress());
    }

    MemorySegment toAffine(Arena arena) {
        MemorySegment affine = arena.allocate(group.affineBytes(), Long.BYTES);
        if (!isIdentity()) {
            BlstCalls.call(group.symbol("_to_affine"), affine, toJacobian(arena));
        }
        return affine;
    }

    private MemorySegment toJacobian(Arena arena) {
        return arena.allocateFrom(JAVA_LONG, jacobian);
    }

    private long[] affineLimbs() {
        try (Arena arena = Arena.ofConfined()) {
            return toAffine(arena).toArray(JAVA_LONG);
        }
    }

    private Point changed(BiConsumer<Arena, MemorySegment> changeInPlace) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment copy = toJacobian(arena);
            changeInPlace.accept(arena, copy);
            return group.readJacobian(copy, 0);
        }
    }
}
