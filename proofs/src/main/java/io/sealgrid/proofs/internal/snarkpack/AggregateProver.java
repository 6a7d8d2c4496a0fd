package io.sealgrid.proofs.internal.snarkpack;

import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.Powers;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.host.Workers;
import io.sealgrid.proofs.internal.pairing.Gt;
import io.sealgrid.proofs.internal.pairing.Vectors;
import io.sealgrid.proofs.internal.snarkpack.Aggregate.Last;
import io.sealgrid.proofs.internal.snarkpack.Aggregate.Products;
import io.sealgrid.proofs.internal.snarkpack.Aggregate.Round;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Folds proofs into an {@link Aggregate}. There is no randomness, so the result is that of any other prover.
 *
 * <p>B and w are never multiplied by the weights. At every round, element i of the weighted B is {@code r^i} times that
 * of the B kept here, if the halves are folded with {@code y r^half}; and likewise for w, with the inverses. Then the
 * commitment's cross terms of the first round do not depend on r, and the commitment itself follows from them at half
 * its price, as in Karatsuba's product.
 */
public final class AggregateProver {
    private final InnerProductSrs srs;
    private final Vectors vectors;

    /** The vectors of G1, or a part of them. */
    private record Left(List<Point> a, List<Point> c, PerSecret<List<Point>> w) {
        Left map(UnaryOperator<List<Point>> ofProof, UnaryOperator<List<Point>> ofKey) {
            return new Left(ofProof.apply(a), ofProof.apply(c), w.map(ofKey));
        }

        Left map(UnaryOperator<List<Point>> function) {
            return map(function, function);
        }
    }

    /** The vectors of G2, or a part of them. */
    private record Right(List<Point> b, PerSecret<List<Point>> v) {
        Right map(UnaryOperator<List<Point>> ofProof, UnaryOperator<List<Point>> ofKey) {
            return new Right(ofProof.apply(b), v.map(ofKey));
        }

        Right map(UnaryOperator<List<Point>> function) {
            return map(function, function);
        }
    }

    /** {@code <A, v>}, {@code <w, B>} and {@code <C, v>}, without weights. */
    private record KeyProducts(PerSecret<Gt> av, PerSecret<Gt> wb, PerSecret<Gt> cv) {
        KeyProducts over(KeyProducts divisor) {
            BinaryOperator<Gt> divide = (p, q) -> p.times(q.inverse());
            return new KeyProducts(av.zip(divisor.av, divide), wb.zip(divisor.wb, divide), cv.zip(divisor.cv, divide));
        }

        PerSecret<Gt> commitAb(Fr wbExponent) {
            return av.zip(wb, (p, q) -> p.times(q.pow(wbExponent)));
        }
    }

    private record CrossTerms(KeyProducts highLow, KeyProducts lowHigh) {}

    /** The counter is told of finished work, up to {@link #work}. */
    public AggregateProver(InnerProductSrs srs, Workers workers, LongConsumer workDone) {
        this.srs = srs;
        vectors = new Vectors(workers, workDone);
    }

    /** The pairs that so many proofs take: 3n to commit, and 14 for each element that a round drops. */
    public static long work(int proofs) {
        return 17L * AggregateFormat.padded(proofs) - 14;
    }

    /** If any proof is wrong, the result will not verify. */
    public byte[] prove(Groth16Sum equation, Binding binding, List<Proof> proofs, List<List<Fr>> inputs) {
        int n = AggregateFormat.padded(proofs.size());
        Left left = new Left(
                padded(proofs, Proof::a), padded(proofs, Proof::c), srs.g1().map(powers -> powers.subList(n, 2 * n)));
        Right right = new Right(padded(proofs, Proof::b), srs.g2().map(powers -> powers.subList(0, n)));

        CrossTerms cross = crossTerms(left, right);
        KeyProducts whole = keyProducts(left.map(this::sumOfHalves), right.map(this::sumOfHalves))
                .over(cross.highLow())
                .over(cross.lowHigh());
        PerSecret<Gt> commitAb = whole.commitAb(Fr.ONE);
        Transcript transcript = new Transcript(binding, commitAb, whole.cv());

        List<Fr> weights = List.of(Powers.first(n, transcript.r()));
        Point c = vectors.combine(left.c(), weights);
        // Groth16's equation gives <A, B> for three pairs instead of n.
        Products claim = new Products(commitAb, whole.cv(), equation.expectedAb(weights, inputs, c), c);
        transcript.claim(claim.ab(), c);

        List<Round> rounds = new ArrayList<>();
        Fr scaleOfR = Fr.ONE;
        for (int half = n / 2; half > 0; half /= 2) {
            cross = rounds.isEmpty() ? cross : crossTerms(left, right);
            rounds.add(round(left, right, cross, weights.subList(0, 2 * half), scaleOfR));
            Fr y = transcript.round(rounds.getLast());
            Fr weightedY = y.times(weights.get(half));
            left = left.map(folding(y.inverse()), folding(weightedY.inverse()));
            right = right.map(folding(weightedY), folding(y));
            scaleOfR = scaleOfR.times(Fr.ONE.plus(weightedY));
        }

        Last last = new Last(
                left.a().getFirst(),
                right.b().getFirst(),
                left.c().getFirst(),
                right.v().map(List::getFirst),
                left.w().map(List::getFirst));
        Fr z = transcript.z(rounds.getLast(), last);
        return AggregateFormat.write(new Aggregate(
                claim,
                rounds,
                last,
                opening(transcript.vPolynomial(), z, srs.g2()),
                opening(transcript.wPolynomial(), z, srs.g1())));
    }

    /** The folded R is {@code scaleOfR} times the weights. */
    private Round round(Left left, Right right, CrossTerms cross, List<Fr> weights, Fr scaleOfR) {
        Fr shift = weights.get(weights.size() / 2);
        return new Round(
                new Products(
                        cross.highLow().commitAb(shift.inverse()),
                        cross.highLow().cv(),
                        vectors.weightedPairing(low(weights), high(left.a()), low(right.b())),
                        vectors.combine(high(left.c()), low(weights)).times(scaleOfR)),
                new Products(
                        cross.lowHigh().commitAb(shift),
                        cross.lowHigh().cv(),
                        vectors.weightedPairing(high(weights), low(left.a()), high(right.b())),
                        vectors.combine(low(left.c()), high(weights)).times(scaleOfR)));
    }

    private CrossTerms crossTerms(Left left, Right right) {
        return new CrossTerms(
                keyProducts(left.map(AggregateProver::high), right.map(AggregateProver::low)),
                keyProducts(left.map(AggregateProver::low), right.map(AggregateProver::high)));
    }

    private KeyProducts keyProducts(Left left, Right right) {
        PerSecret<List<Gt>> withV = right.v().map(v -> vectors.pairings(List.of(left.a(), left.c()), v));
        List<Gt> wb = vectors.pairings(left.w().both(), right.b());
        return new KeyProducts(
                withV.map(List::getFirst), new PerSecret<>(wb.getFirst(), wb.getLast()), withV.map(List::getLast));
    }

    private List<Point> sumOfHalves(List<Point> points) {
        int half = points.size() / 2;
        return vectors.generate(half, i -> points.get(i).plus(points.get(half + i)));
    }

    private UnaryOperator<List<Point>> folding(Fr factor) {
        return points -> {
            int half = points.size() / 2;
            return vectors.generate(
                    half, i -> points.get(i).plus(points.get(half + i).times(factor)));
        };
    }

    /** A KZG opening. */
    private PerSecret<Point> opening(KeyPolynomial polynomial, Fr z, PerSecret<List<Point>> powers) {
        List<Fr> quotient = polynomial.quotient(z);
        return powers.map(points -> vectors.combine(points.subList(0, quotient.size()), quotient));
    }

    private static List<Point> padded(List<Proof> proofs, Function<Proof, Point> part) {
        return IntStream.range(0, AggregateFormat.padded(proofs.size()))
                .mapToObj(i -> part.apply(proofs.get(Math.min(i, proofs.size() - 1))))
                .toList();
    }

    private static <T> List<T> low(List<T> vector) {
        return vector.subList(0, vector.size() / 2);
    }

    private static <T> List<T> high(List<T> vector) {
        return vector.subList(vector.size() / 2, vector.size());
    }
}
