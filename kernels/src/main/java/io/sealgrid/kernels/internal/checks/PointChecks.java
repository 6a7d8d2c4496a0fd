package io.sealgrid.kernels.internal.checks;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.sealgrid.kernels.cpu.Exponentiation;
import io.sealgrid.kernels.cpu.MaskedSum;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.msm.BitSums;
import io.sealgrid.kernels.internal.msm.Coordinates;
import io.sealgrid.kernels.internal.msm.FixedBase;
import io.sealgrid.kernels.internal.msm.Msm;
import io.sealgrid.kernels.internal.msm.MsmPlan;
import io.sealgrid.kernels.internal.msm.PointFeed;
import io.sealgrid.kernels.internal.msm.ScalarSource;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.field.Fr;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Compares the GPU's sums of points with the CPU's, where additions meet their special cases. */
public final class PointChecks {
    private static final Fr HALF = Fr.of(2).inverse();

    /** A bucket so large has more parts than one thread merges. */
    private static final int VERY_CROWDED = 6_001;

    /** A bucket so large would need a team of more threads than a block has. */
    private static final int OVERCROWDED = 135_001;

    /** A bucket so large is just too long for one lane. */
    private static final int BARELY_CROWDED = 35;

    /** A small card's blocks need more than one turn to merge so many buckets. */
    private static final int MANY_BUCKETS = 1_600;

    /** So that a thread owns many lanes even on a large card. */
    private static final int FEW_MULTIPROCESSORS = 2;

    /** The two around r / 2 have the largest recoded magnitude. */
    static final List<Fr> EXTREME_SCALARS = List.of(
            Fr.ZERO,
            Fr.ONE,
            Fr.of(-1),
            HALF,
            HALF.negate(),
            Fr.of(2).pow(253),
            Fr.of(2).pow(254).minus(Fr.ONE));

    /** Points and scalars, both by their index. A point is given by its discrete logarithm, and mask k by bit k of the scalars. */
    private record Case(String name, int count, int masks, IntFunction<Fr> logarithms, IntFunction<Fr> scalars) {}

    private PointChecks() {}

    public static void exponentiation(CheckBench bench, Group group, int count) {
        for (int size : List.of(1, count)) {
            MemorySegment expected = slots(
                    bench,
                    group,
                    size,
                    i -> i < EXTREME_SCALARS.size() ? EXTREME_SCALARS.get(i) : Fr.random(bench.random));
            MemorySegment actual = bench.allocate(expected.byteSize()).copyFrom(expected);
            FixedBase.exponentiate(bench.gpu, group, actual, _ -> {});
            Exponentiation.inPlace(group, expected, bench.workers, _ -> {});
            CheckBench.requireSameBytes(actual, expected, group.affineBytes(), size + " multiples");
        }
    }

    public static void bitSums(CheckBench bench, Group group, int count) {
        for (Coordinates coordinates : Coordinates.values()) {
            // The larger cases take several passes.
            MsmPlan plan = new MsmPlan(coordinates, Long.MAX_VALUE, count, count * 3L / 4, false);
            bitSums(bench, group, new BitSums(group, count, plan, smallCard(bench), bench.session), count);
        }
    }

    private static void bitSums(CheckBench bench, Group group, BitSums sums, int count) {
        for (Case example : cases(bench, count)) {
            MemorySegment points = points(bench, group, example);
            List<BitSet> masks = IntStream.range(0, example.masks())
                    .mapToObj(bit -> mask(example, bit))
                    .toList();
            int maskBytes = Math.ceilDiv(example.count(), Integer.SIZE) * Integer.BYTES;
            List<DeviceBuffer> uploaded = masks.stream()
                    .map(mask -> bench.upload(MemorySegment.ofArray(Arrays.copyOf(mask.toByteArray(), maskBytes))))
                    .toList();
            List<DeviceBuffer> results = masks.stream()
                    .map(_ -> bench.session.take(group.jacobianBytes()))
                    .toList();
            inTwoChunks(
                    bench, group, points, (stream, firstPoint, chunk) -> sums.add(stream, firstPoint, chunk, uploaded));
            sums.finish(bench.stream, results);
            Streams.forEachPair(
                    masks.stream(),
                    results.stream(),
                    (mask, result) -> CheckBench.requireEqual(
                            group.readJacobian(bench.download(result), 0),
                            MaskedSum.sum(group, points, i -> mask.get((int) i), bench.workers),
                            example.name()));
        }
    }

    private static BitSet mask(Case example, int bit) {
        BitSet mask = new BitSet();
        IntStream.range(0, example.count())
                .filter(i -> (example.scalars().apply(i).plain().m0() >> bit & 1) != 0)
                .forEach(mask::set);
        return mask;
    }

    public static void msms(CheckBench bench, Group group, Coordinates coordinates, int count) {
        Card card = smallCard(bench);
        DeviceBuffer result = bench.upload(bench.allocate(Msm.resultBytes(group)));
        for (Case example : Iterables.concat(cases(bench, count), List.of(bucketsOfEverySize()))) {
            MemorySegment points = points(bench, group, example);
            MemorySegment scalars = bench.vector(example.count(), example.scalars());
            Msm msm = new MsmPlan(coordinates, Long.MAX_VALUE, example.count(), 16L * example.count(), true)
                    .layOut(group, example.count(), example.count(), card, bench.session);
            DeviceBuffer slots = bench.upload(
                    MemorySegment.ofArray(IntStream.range(0, example.count()).toArray()));
            ScalarSource source = ScalarSource.gathered(bench.upload(scalars), slots);
            inTwoChunks(
                    bench, group, points, (stream, firstPoint, chunk) -> msm.add(stream, firstPoint, chunk, source));
            msm.finish(bench.stream, result);
            CheckBench.requireEqual(
                    msm.read(bench.download(result)),
                    io.sealgrid.kernels.cpu.Msm.sum(group, points, scalars, bench.workers),
                    example.name());
        }
    }

    private static Card smallCard(CheckBench bench) {
        Card real = bench.gpu.card();
        return new Card(
                real.ordinal(),
                real.name(),
                real.architecture(),
                Math.min(real.multiprocessors(), FEW_MULTIPROCESSORS),
                real.pciBusId());
    }

    private static List<Case> cases(CheckBench bench, int count) {
        IntFunction<Fr> random = _ -> Fr.random(bench.random);
        Fr some = Fr.of(2).pow(200).plus(Fr.of(0x12345));
        return List.of(
                new Case("one point", 1, BitSums.MAX_MASKS, random, _ -> some),
                new Case("random points and scalars", count, BitSums.MAX_MASKS, random, random),
                new Case("zero scalars", 33, 1, random, _ -> Fr.ZERO),
                new Case("extreme scalars", 77, 4, random, i -> EXTREME_SCALARS.get(i % EXTREME_SCALARS.size())),
                new Case(
                        "all scalars in one bucket",
                        Math.max(count, VERY_CROWDED),
                        BitSums.MAX_MASKS,
                        random,
                        _ -> some),
                new Case("equal points", 129, 3, _ -> some, _ -> some),
                new Case("equal points in small buckets", 7, 1, _ -> some, _ -> some),
                new Case("equal points in two chunks", 33, 1, i -> i % 32 == 0 ? some : Fr.ZERO, _ -> some),
                new Case("opposite points", 128, 1, i -> i % 2 == 0 ? some : some.negate(), _ -> some),
                new Case(
                        "few points, with the identity",
                        301,
                        2,
                        _ -> Fr.of(bench.random.nextInt(-2, 3)),
                        _ -> Fr.of(bench.random.nextInt(-9, 10))));
    }

    /** Work for teams of every size. Odd buckets have equal points; short numbers keep the CPU's share quick. */
    private static Case bucketsOfEverySize() {
        int[] sizes = Streams.concat(
                        IntStream.of(OVERCROWDED, 33_001, 17_001, 9_001),
                        IntStream.range(0, 3 * 14).map(i -> 1 << (i / 3)),
                        IntStream.range(0, MANY_BUCKETS).map(_ -> BARELY_CROWDED))
                .toArray();
        int[] buckets = IntStream.range(0, sizes.length)
                .flatMap(bucket -> IntStream.range(0, sizes[bucket]).map(_ -> bucket))
                .toArray();
        return new Case(
                "buckets of every size",
                buckets.length,
                0,
                i -> Fr.of(buckets[i] % 2 == 0 ? i + 1 : 7),
                i -> Fr.of(buckets[i] + 1));
    }

    /** The second chunk is small, so that the first can overfill a bucket. */
    private static void inTwoChunks(CheckBench bench, Group group, MemorySegment points, PointFeed.ChunkWork work) {
        long first = (points.byteSize() / group.affineBytes() - 1) / Integer.SIZE * Integer.SIZE;
        if (first > 0) {
            work.launch(bench.stream, 0, bench.upload(points.asSlice(0, first * group.affineBytes())));
        }
        work.launch(bench.stream, first, bench.upload(points.asSlice(first * group.affineBytes())));
    }

    private static MemorySegment points(CheckBench bench, Group group, Case example) {
        return points(bench, group, example.count(), example.logarithms());
    }

    static MemorySegment points(CheckBench bench, Group group, int count, IntFunction<Fr> logarithms) {
        MemorySegment points = slots(bench, group, count, logarithms);
        Exponentiation.inPlace(group, points, bench.workers, _ -> {});
        return points;
    }

    private static MemorySegment slots(CheckBench bench, Group group, int count, IntFunction<Fr> scalars) {
        MemorySegment slots = bench.allocate((long) count * group.affineBytes());
        for (int i = 0; i < count; i++) {
            scalars.apply(i).write(slots.asSlice((long) i * group.affineBytes()), 0);
        }
        return slots;
    }
}
