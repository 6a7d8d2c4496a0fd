package io.sealgrid.kernels.cpu;

import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Sums {@code digit * point} over a stream of points, with a bucket for each magnitude of digit. For one thread.
 *
 * <p>A batch can add to a bucket only once. A second point goes to the bucket's Jacobian twin instead, which is rare for
 * random digits and costs about twice as much.
 */
final class Buckets {
    private static final int MIN_BATCH = 32;
    private static final int BUCKETS_PER_BATCH_ENTRY = 16;

    private final Group group;
    private final Arena arena;
    private final CurveArithmetic curve;
    private final BatchAdder adder;
    private final long affine;
    private final long twins;
    private final long signed;
    private final int batchSize;

    /** For each bucket, the last batch that it was in. */
    private final int[] lastBatch;

    private int batch = 1;
    private int batched;

    Buckets(Group group, int maxDigit, Arena arena) {
        this.group = group;
        this.arena = arena;
        curve = new CurveArithmetic(group);
        adder = new BatchAdder(group, arena);
        affine = arena.allocate((maxDigit + 1L) * group.affineBytes(), 64).address();
        twins = arena.allocate((maxDigit + 1L) * group.jacobianBytes(), 64).address();
        signed = arena.allocate(group.affineBytes(), 64).address();
        batchSize = Math.clamp(maxDigit / BUCKETS_PER_BATCH_ENTRY, MIN_BATCH, BatchAdder.CAPACITY);
        lastBatch = new int[maxDigit + 1];
    }

    void add(int digit, long point) {
        int bucket = Math.abs(digit);
        if (bucket == 0) {
            return;
        }
        if (lastBatch[bucket] == batch) {
            int size = group.coordinateBytes();
            RawMemory.copy(signed, point, size);
            curve.negateIf(signed + size, point + size, digit >>> 31);
            curve.addAffine(twin(bucket), twin(bucket), signed);
        } else {
            lastBatch[bucket] = batch;
            adder.add(bucket(bucket), point, digit);
        }
        if (++batched == batchSize) {
            adder.flush();
            batch++;
            batched = 0;
        }
    }

    /** Adds a running sum to the total at each step down, so that bucket k counts k times. */
    Point total() {
        adder.flush();
        long running = arena.allocate(group.jacobianBytes(), Long.BYTES).address();
        MemorySegment total = arena.allocate(group.jacobianBytes(), Long.BYTES);
        for (int bucket = lastBatch.length - 1; bucket > 0; bucket--) {
            curve.addAffine(running, running, bucket(bucket));
            if (!RawMemory.isZero(twin(bucket), group.jacobianBytes())) {
                curve.addJacobian(running, running, twin(bucket));
            }
            curve.addJacobian(total.address(), total.address(), running);
        }
        return group.readJacobian(total, 0);
    }

    private long bucket(int bucket) {
        return affine + (long) bucket * group.affineBytes();
    }

    private long twin(int bucket) {
        return twins + (long) bucket * group.jacobianBytes();
    }
}
