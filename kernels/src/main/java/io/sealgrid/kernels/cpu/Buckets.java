package io.sealgrid.kernels.cpu;

import io.sealgrid.kernels.internal.affine.BatchAdder;
import io.sealgrid.kernels.internal.affine.CurveArithmetic;
import io.sealgrid.kernels.internal.affine.RawMemory;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;

/**
 * Sums {@code digit * point} over a stream of points, with a bucket for each magnitude of digit. For one thread.
 *
 * <p>A batch can add to a bucket only once. A second point waits for the next batch. A third, which random digits hardly
 * ever give, goes to a Jacobian sum on the side at about twice the cost.
 */
final class Buckets {
    private static final int MIN_BATCH = 32;
    private static final int BUCKETS_PER_BATCH_ENTRY = 8;

    private final Group group;
    private final Arena arena;
    private final CurveArithmetic curve;
    private final BatchAdder adder;
    private final int maxDigit;
    private final long buckets;
    private final Map<Integer, MemorySegment> sideSums = new HashMap<>();
    private final long signed;
    private final int batchSize;
    private final int[] waitingDigits;
    private final long[] waitingPoints;

    /** For each bucket, the last batch that it was in. */
    private final int[] lastBatch;

    private int batch = 1;
    private int batched;
    private int waiting;

    /** The largest digit must be a power of two. */
    Buckets(Group group, int maxDigit, Arena arena) {
        this.group = group;
        this.arena = arena;
        this.maxDigit = maxDigit;
        curve = new CurveArithmetic(group);
        adder = new BatchAdder(group, arena);
        buckets = allocate(maxDigit + 1).address();
        signed = allocate(1).address();
        batchSize = Math.clamp(maxDigit / BUCKETS_PER_BATCH_ENTRY, MIN_BATCH, BatchAdder.CAPACITY);
        waitingDigits = new int[batchSize];
        waitingPoints = new long[batchSize];
        lastBatch = new int[maxDigit + 1];
    }

    void add(int digit, long point) {
        if (digit == 0) {
            return;
        }
        if (!joinBatch(digit, point)) {
            waitingDigits[waiting] = digit;
            waitingPoints[waiting++] = point;
        }
        if (batched + waiting == batchSize) {
            nextBatch();
        }
    }

    Point total() {
        nextBatch();
        adder.flush();
        MemorySegment affine = allocate(1);
        sideSums.forEach((bucket, sum) -> {
            group.readJacobian(sum, 0).writeAffine(affine, 0);
            adder.add(at(buckets, bucket), affine.address(), 1);
            adder.flush();
        });
        return weightedSum();
    }

    private boolean joinBatch(int digit, long point) {
        int bucket = Math.abs(digit);
        if (lastBatch[bucket] == batch) {
            return false;
        }
        lastBatch[bucket] = batch;
        adder.add(at(buckets, bucket), point, digit);
        batched++;
        return true;
    }

    private void nextBatch() {
        adder.flush();
        batch++;
        batched = 0;
        for (int i = 0; i < waiting; i++) {
            if (!joinBatch(waitingDigits[i], waitingPoints[i])) {
                addOnTheSide(waitingDigits[i], waitingPoints[i]);
            }
        }
        waiting = 0;
    }

    private void addOnTheSide(int digit, long point) {
        int size = group.coordinateBytes();
        long sum = sideSums.computeIfAbsent(Math.abs(digit), _ -> allocateJacobian())
                .address();
        RawMemory.copy(signed, point, size);
        curve.negateIf(signed + size, point + size, digit >>> 31);
        curve.addAffine(sum, sum, signed);
    }

    /**
     * Going down the buckets, a running sum is added to a total at each step, so that bucket k counts k times. To batch
     * that, lanes of consecutive buckets go down side by side; lane j then still lacks j * length times its running sum.
     */
    private Point weightedSum() {
        int log2Length = Math.max(0, Integer.numberOfTrailingZeros(maxDigit) - 1) / 2;
        int lanes = maxDigit >> log2Length;
        long running = allocate(lanes).address();
        long totals = allocate(lanes).address();
        for (int step = 1 << log2Length; step > 0; step--) {
            for (int lane = 0; lane < lanes; lane++) {
                adder.add(at(running, lane), at(buckets, (lane << log2Length) + step), 1);
            }
            adder.flush();
            for (int lane = 0; lane < lanes; lane++) {
                adder.add(at(totals, lane), at(running, lane), 1);
            }
            adder.flush();
        }
        MemorySegment total = allocateJacobian();
        MemorySegment lacking = allocateJacobian();
        long above = allocateJacobian().address();
        for (int lane = lanes - 1; lane >= 0; lane--) {
            curve.addAffine(total.address(), total.address(), at(totals, lane));
            curve.addJacobian(lacking.address(), lacking.address(), above);
            curve.addAffine(above, above, at(running, lane));
        }
        return group.readJacobian(lacking, 0).doubled(log2Length).plus(group.readJacobian(total, 0));
    }

    private MemorySegment allocate(int affinePoints) {
        return arena.allocate((long) affinePoints * group.affineBytes(), 64);
    }

    private MemorySegment allocateJacobian() {
        return arena.allocate(group.jacobianBytes(), Long.BYTES);
    }

    private long at(long affinePoints, int index) {
        return affinePoints + (long) index * group.affineBytes();
    }
}
