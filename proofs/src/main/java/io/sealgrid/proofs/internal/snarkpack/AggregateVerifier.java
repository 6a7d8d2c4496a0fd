package io.sealgrid.proofs.internal.snarkpack;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.curve.Pairing;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.Powers;
import io.sealgrid.proofs.host.Workers;
import io.sealgrid.proofs.internal.pairing.Vectors;
import io.sealgrid.proofs.internal.snarkpack.Aggregate.Last;
import io.sealgrid.proofs.internal.snarkpack.Aggregate.Products;
import io.sealgrid.proofs.internal.snarkpack.Aggregate.Round;
import java.util.List;

/** Checks aggregates. Of the SRS it needs only {@link #SRS_PROOFS} proofs' worth, whatever their size. */
public final class AggregateVerifier {
    public static final int SRS_PROOFS = 2;

    private final InnerProductSrs srs;
    private final Vectors vectors;

    public AggregateVerifier(InnerProductSrs srs, Workers workers) {
        this.srs = srs;
        vectors = new Vectors(workers);
    }

    /**
     * Whether the bytes aggregate a right proof of each of these inputs, in this order.
     *
     * @throws InvalidInputException if they are no aggregate of so many proofs at all
     */
    public boolean verify(Groth16Sum equation, Binding binding, byte[] bytes, List<List<Fr>> inputs) {
        Aggregate aggregate = AggregateFormat.read(bytes, inputs.size());
        Products claim = aggregate.claim();
        List<Round> rounds = aggregate.rounds();
        Last last = aggregate.last();

        Transcript transcript = new Transcript(binding, claim.commitAb(), claim.commitC());
        Fr r = transcript.r();
        transcript.claim(claim.ab(), claim.c());
        List<Fr> ys = rounds.stream().map(transcript::round).toList();
        Fr z = transcript.z(rounds.getLast(), last);

        List<Fr> weights = List.of(Powers.first(1 << rounds.size(), r));
        return claim.ab().equals(equation.expectedAb(weights, inputs, claim.c()))
                && opens(srs.g2(), srs.g1(), last.v(), aggregate.vOpening(), transcript.vPolynomial(), z)
                && opens(srs.g1(), srs.g2(), last.w(), aggregate.wOpening(), transcript.wPolynomial(), z)
                && folded(claim, rounds, ys)
                        .equals(productsOf(last, transcript.vPolynomial().at(r)));
    }

    private Products folded(Products claim, List<Round> rounds, List<Fr> ys) {
        List<Products> factors = vectors.generate(rounds.size(), j -> {
            Products highLow = rounds.get(j).highLow().pow(ys.get(j).inverse());
            return highLow.times(rounds.get(j).lowHigh().pow(ys.get(j)));
        });
        return factors.stream().reduce(claim, Products::times);
    }

    private Products productsOf(Last last, Fr weight) {
        return new Products(
                last.v().zip(last.w(), (v, w) -> vectors.pairing(List.of(last.a(), w), List.of(v, last.b()))),
                last.v().map(v -> vectors.pairing(List.of(last.c()), List.of(v))),
                vectors.pairing(List.of(last.a()), List.of(last.b())),
                last.c().times(weight));
    }

    /**
     * KZG's check that {@code key - f(z) = (s - z) opening}, for each secret s.
     *
     * @param own the powers in the key's group
     * @param other those in the other group
     */
    private static boolean opens(
            PerSecret<List<Point>> own,
            PerSecret<List<Point>> other,
            PerSecret<Point> keys,
            PerSecret<Point> openings,
            KeyPolynomial polynomial,
            Fr z) {
        Point value = own.alpha().getFirst().times(polynomial.at(z));
        Point one = other.alpha().getFirst();
        PerSecret<Pairing> lefts = keys.map(key -> pairing(value.plus(key.negate()), one));
        PerSecret<Pairing> rights = openings.zip(
                other, (opening, powers) -> pairing(opening, powers.get(1).plus(one.times(z.negate()))));
        return lefts.zip(rights, Pairing::times).both().stream().allMatch(Pairing::isOne);
    }

    private static Pairing pairing(Point p, Point q) {
        return p.group().compareTo(q.group()) < 0 ? Pairing.of(p, q) : Pairing.of(q, p);
    }
}
