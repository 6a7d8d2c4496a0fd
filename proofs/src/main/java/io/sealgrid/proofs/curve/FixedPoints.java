package io.sealgrid.proofs.curve;

import static com.google.common.base.Preconditions.checkArgument;
import static java.lang.foreign.ValueLayout.ADDRESS;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.internal.blst.BlstCalls;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.List;

/** A list of points, made ready for many linear combinations by blst's single-threaded Pippenger. Thread-safe. */
public final class FixedPoints {
    private final Group group;
    private final int size;
    private final MemorySegment affine;

    public FixedPoints(Group group, List<Point> points) {
        this.group = group;
        size = points.size();
        affine = Arena.ofAuto().allocate((long) size * group.affineBytes(), Long.BYTES);
        for (int i = 0; i < size; i++) {
            checkArgument(points.get(i).group() == group, "point %s is not of %s", i, group);
            points.get(i).writeAffine(affine, i);
        }
    }

    /** The sum of each point times its scalar. The time depends on the scalars, so they must be public. */
    public Point combine(List<Fr> scalars) {
        checkArgument(scalars.size() == size, "%s scalars for %s points", scalars.size(), size);
        if (size < 2) {
            // This version of blst reads a second point even if there is none.
            return size == 0 ? group.identity() : group.readAffine(affine, 0).times(scalars.getFirst());
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment plain = arena.allocate((long) size * Fr.BYTES, Long.BYTES);
            for (int i = 0; i < size; i++) {
                scalars.get(i).plain().write(plain, i);
            }
            MemorySegment sum = arena.allocate(group.jacobianBytes(), Long.BYTES);
            long scratchBytes = BlstCalls.size(group.symbol("s_mult_pippenger_scratch_sizeof"), (long) size);
            BlstCalls.call(
                    group.symbol("s_mult_pippenger"),
                    sum,
                    contiguous(affine, arena),
                    (long) size,
                    contiguous(plain, arena),
                    (long) Fr.BITS,
                    arena.allocate(scratchBytes, Long.BYTES));
            return group.readJacobian(sum, 0);
        } finally {
            Reference.reachabilityFence(affine);
        }
    }

    /** blst takes an array of pointers, in which a null second entry means that the elements follow the first. */
    private static MemorySegment contiguous(MemorySegment elements, Arena arena) {
        MemorySegment pointers = arena.allocate(ADDRESS, 2);
        pointers.set(ADDRESS, 0, elements);
        return pointers;
    }
}
