package io.sealgrid.proofs.internal.snarkpack;

import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.internal.pairing.Gt;
import java.util.List;

/**
 * An aggregate of the proofs (A_i, B_i, C_i). The keys are {@code v_i = s^i G2} and {@code w_i = s^(n+i) G1} for each
 * secret s, and the weights are {@code R_i = r^i} for a challenge r. B is multiplied by the weights, and w divided.
 *
 * @param claim the products of the whole vectors
 * @param rounds one for each halving of the vectors
 * @param last what is left of them
 * @param vOpening shows that the last v is folded from the SRS
 * @param wOpening likewise for w
 */
record Aggregate(Products claim, List<Round> rounds, Last last, PerSecret<Point> vOpening, PerSecret<Point> wOpening) {

    /**
     * The products of one part p of A, C and w with one part q of B, R and v.
     *
     * @param commitAb {@code <A_p, v_q> <w_p, B_q>}
     * @param commitC {@code <C_p, v_q>}
     * @param ab {@code <A_p, B_q>}
     * @param c {@code sum of R_q C_p}
     */
    record Products(PerSecret<Gt> commitAb, PerSecret<Gt> commitC, Gt ab, Point c) {
        Products times(Products other) {
            return new Products(
                    commitAb.zip(other.commitAb, Gt::times),
                    commitC.zip(other.commitC, Gt::times),
                    ab.times(other.ab),
                    c.plus(other.c));
        }

        Products pow(Fr exponent) {
            return new Products(
                    commitAb.map(value -> value.pow(exponent)),
                    commitC.map(value -> value.pow(exponent)),
                    ab.pow(exponent),
                    c.times(exponent));
        }
    }

    /**
     * The cross terms of a halving. With its challenge y and {@code x = 1/y}, A, C and w become {@code low + x high},
     * and B, R and v become {@code low + y high}. So the claim is multiplied by {@code highLow^x lowHigh^y}.
     */
    record Round(Products highLow, Products lowHigh) {
        List<Products> both() {
            return List.of(highLow, lowHigh);
        }
    }

    record Last(Point a, Point b, Point c, PerSecret<Point> v, PerSecret<Point> w) {}
}
