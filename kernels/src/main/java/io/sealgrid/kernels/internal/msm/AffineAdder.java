package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.RightOfWay;
import io.sealgrid.proofs.curve.Group;

/**
 * Sums lanes of points on one stream. Each thread takes many, in rounds with one inversion each. affine_buckets.cuh has
 * the kernel.
 */
final class AffineAdder {
    /** Fewer would spend more on inversions. More would leave no blocks to take the places of those that end early. */
    private static final int LANES_PER_THREAD = 128;

    private static final int BASE_FIELD_BYTES = Group.G1.coordinateBytes();

    /** The indexes of the points to add, round after round, and the lanes that they belong to. */
    record Terms(DeviceBuffer terms, DeviceBuffer lanes, DeviceBuffer counts) {}

    private record AddTerms(
            Group group,
            Targets targets,
            DeviceBuffer points,
            Terms terms,
            DeviceBuffer pending,
            DeviceBuffer products,
            int firstRound,
            int endRound)
            implements PointKernel {}

    private final Group group;
    private final int wave;
    private final DeviceBuffer pending;
    private final DeviceBuffer products;

    AffineAdder(Group group, int maxBuckets, int maxParts, Card card, Allocator allocator) {
        this.group = group;
        wave = wave(group, card);
        long pendingBytes = group.affineBytes() + (group == Group.G2 ? 2L * BASE_FIELD_BYTES : 0);
        pending = allocator.take((maxBuckets + maxParts + PointKernel.THREADS) * pendingBytes);
        products = allocator.take((long) blocks(maxBuckets, false) * PointKernel.THREADS * BASE_FIELD_BYTES);
    }

    /** The blocks that run at once: those that have the registers, by curve.cuh, and 30 or 48 KiB of shared memory. */
    static int wave(Group group, Card card) {
        int sharedKib = switch (card.architecture()) {
            case 75 -> 64;
            case 80, 87 -> 164;
            case 90, 100, 103, 110 -> 228;
            default -> 100;
        };
        return card.multiprocessors() * (group == Group.G1 ? Math.min(4, sharedKib / 30) : Math.min(2, sharedKib / 48));
    }

    /** With {@code shared}, another stream is adding too. */
    void add(GpuStream stream, DeviceBuffer points, Terms terms, int maxLength, Targets targets, boolean shared) {
        // About 7 ms on an H100, after which an urgent proof gets the card.
        int additionsPerLaunch = wave * PointKernel.THREADS * (group == Group.G1 ? 384 : 288);
        int rounds = Math.max(1, additionsPerLaunch / targets.bucketCount());
        for (int first = 0; first < maxLength; first += rounds) {
            RightOfWay.giveWay(stream);
            stream.launch(
                    blocks(targets.bucketCount(), shared),
                    new AddTerms(
                            group,
                            targets,
                            points,
                            terms,
                            pending,
                            products,
                            first,
                            Math.min(first + rounds, maxLength)));
        }
    }

    private int blocks(int lanes, boolean shared) {
        return Math.max(shared ? Math.ceilDiv(wave, 2) : wave, lanes / LANES_PER_THREAD / PointKernel.THREADS);
    }
}
