package io.sealgrid.kernels.internal.points;

import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import java.lang.foreign.MemorySegment;
import java.util.function.LongConsumer;

/**
 * The heavy steps of deriving a key, on one device. Points are affine ones of G1 and scalars are in Montgomery form,
 * all in native host memory and of any number. For one thread; an interrupt ends a call with a
 * {@link java.util.concurrent.CancellationException}.
 */
public interface PointMath extends AutoCloseable {
    /** Replaces each point by its product with its scalar. */
    void multiply(MemorySegment points, MemorySegment scalars);

    /**
     * Replaces the 2^k points p_j by the sums over j of {@code root^(ij) p_j}, in natural order. There is no division by
     * their number.
     *
     * @param root of order 2^k
     * @param done told of the work as it is done, which adds up to k 2^k
     */
    void transform(MemorySegment points, Fr root, LongConsumer done);

    /** The sum of each point times its scalar. */
    Point sum(MemorySegment points, MemorySegment scalars);

    @Override
    void close();
}
