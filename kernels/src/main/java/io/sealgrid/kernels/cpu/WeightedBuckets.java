package io.sealgrid.kernels.cpu;

import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Sums {@code weight * point} for points that come by falling weight. It adds the running sum to the total at each step
 * down, so a point counts once for each weight from its own to 1.
 */
final class WeightedBuckets implements RunSums.Sink {
    private final Group group;
    private final CurveArithmetic curve;
    private final long running;
    private final MemorySegment total;
    private int weight;

    WeightedBuckets(Group group, Arena arena, int maxWeight) {
        this.group = group;
        curve = new CurveArithmetic(group);
        running = arena.allocate(group.jacobianBytes(), Long.BYTES).address();
        total = arena.allocate(group.jacobianBytes(), Long.BYTES);
        weight = maxWeight;
    }

    @Override
    public void accept(int pointWeight, long affinePoint) {
        stepDownTo(pointWeight);
        curve.addAffine(running, running, affinePoint);
    }

    Point total() {
        stepDownTo(0);
        return group.readJacobian(total, 0);
    }

    private void stepDownTo(int lower) {
        for (; weight > lower; weight--) {
            curve.addJacobian(total.address(), total.address(), running);
        }
    }
}
