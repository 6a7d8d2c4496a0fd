package io.sealgrid.proofs.internal.pairing;

import static com.google.common.base.Preconditions.checkArgument;

import io.sealgrid.proofs.curve.FixedPoints;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.host.Workers;
import io.sealgrid.proofs.internal.blst.BlstCalls;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * Arithmetic on whole vectors of points, shared among threads. The scalars must be public.
 *
 * @param pairsDone is told of the pairs that {@link #pairings} has finished, from any thread
 */
public record Vectors(Workers workers, LongConsumer pairsDone) {
    /** For the calling thread alone. */
    public static final Vectors SERIAL = new Vectors(new Workers(1));

    /** Finishing a share of a product costs as much as three of its pairs. */
    private static final int MIN_PAIRS_A_SHARE = 8;

    private static final int MAX_PAIRS_A_SHARE = 256;

    public Vectors(Workers workers) {
        this(workers, _ -> {});
    }

    /** The function is called once for each index, from several threads. */
    public <T> List<T> generate(int size, IntFunction<T> element) {
        List<T> elements = new ArrayList<>(Collections.nCopies(size, null));
        workers.forRanges(size, 1, (i, _) -> elements.set((int) i, element.apply((int) i)));
        return List.copyOf(elements);
    }

    /** {@code sum of scalars_i points_i}, for at least one point. */
    public Point combine(List<Point> points, List<Fr> scalars) {
        checkArgument(points.size() == scalars.size(), "%s scalars for %s points", scalars.size(), points.size());
        Group group = points.getFirst().group();
        int share = Math.ceilDiv(points.size(), workers.threads());
        List<Point> sums = generate(Math.ceilDiv(points.size(), share), k -> {
            int to = Math.min(points.size(), (k + 1) * share);
            return new FixedPoints(group, points.subList(k * share, to)).combine(scalars.subList(k * share, to));
        });
        return sums.stream().reduce(group.identity(), Point::plus);
    }

    /** {@code product of e(weights_i p_i, q_i)}. */
    public Gt weightedPairing(List<Fr> weights, List<Point> p, List<Point> q) {
        return pairing(generate(p.size(), i -> p.get(i).times(weights.get(i))), q);
    }

    /** {@code product of e(p_i, q_i)}. */
    public Gt pairing(List<Point> p, List<Point> q) {
        return pairings(List.of(p), q).getFirst();
    }

    /** The {@link #pairing} of each of several vectors of G1 with one of G2, which costs less than one at a time. */
    public List<Gt> pairings(List<List<Point>> ps, List<Point> q) {
        checkArgument(ps.stream().allMatch(p -> p.size() == q.size()), "the vectors differ in length");
        int share = Math.clamp(Math.ceilDiv(q.size(), workers.threads()), MIN_PAIRS_A_SHARE, MAX_PAIRS_A_SHARE);
        // Not a shared arena, whose closing stops every thread of the JVM.
        Arena arena = Arena.ofAuto();
        List<MemorySegment> totals = ps.stream()
                .map(_ -> arena.allocate(Gt.BYTES, Long.BYTES).copyFrom(Gt.one()))
                .toList();
        workers.forRanges(q.size(), share, (from, to) -> {
            multiply(totals, ps, q, (int) from, (int) to);
            pairsDone.accept((to - from) * ps.size());
        });
        return totals.stream().map(Gt::ofMillerValue).toList();
    }

    private static void multiply(List<MemorySegment> totals, List<List<Point>> ps, List<Point> q, int from, int to) {
        try (Arena arena = Arena.ofConfined()) {
            MillerLoops loops = new MillerLoops(ps.size(), arena);
            IntStream.range(from, to).filter(i -> !q.get(i).isIdentity()).forEach(i -> {
                checkArgument(q.get(i).group() == Group.G2, "a pairing takes G1, then G2");
                loops.use(q.get(i));
                for (int product = 0; product < ps.size(); product++) {
                    Point p = ps.get(product).get(i);
                    checkArgument(p.group() == Group.G1, "a pairing takes G1, then G2");
                    if (!p.isIdentity()) {
                        loops.multiply(product, p);
                    }
                }
            });
            MemorySegment value = arena.allocate(Gt.BYTES, Long.BYTES);
            for (int product = 0; product < ps.size(); product++) {
                loops.finish(product, value);
                synchronized (totals) {
                    BlstCalls.call("blst_fp12_mul", totals.get(product), totals.get(product), value);
                }
            }
        }
    }
}
