package io.sealgrid.proofs.internal.snarkpack;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.internal.pairing.Gt;
import io.sealgrid.proofs.internal.snarkpack.Aggregate.Last;
import io.sealgrid.proofs.internal.snarkpack.Aggregate.Round;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;

/** The challenges of one aggregate, which the prover and the verifier draw in the order of these methods. */
final class Transcript {
    private final boolean version1;
    private final Fr commitments;
    private final Fr r;
    private final List<Fr> ys = new ArrayList<>();
    private Fr y = Fr.ZERO;

    Transcript(Binding binding, PerSecret<Gt> commitAb, PerSecret<Gt> commitC) {
        version1 = binding.version() == 1;
        commitments = new Message("hcom").values(commitAb).values(commitC).challenge();
        byte[] digest = binding.digest().asBytes();
        r = new Message("random-r")
                .scalar(commitments)
                .bytes(Longs.toByteArray(Long.reverseBytes(digest.length)))
                .bytes(digest)
                .challenge();
    }

    /** The base of the weights. */
    Fr r() {
        return r;
    }

    void claim(Gt ab, Point c) {
        y = new Message("gipa-0")
                .scalar(commitments)
                .value(ab)
                .point(c)
                .scalar(r)
                .challenge();
    }

    /** The round's y. Version 1 does not hash the first round, which is its flaw. */
    Fr round(Round round) {
        if (!version1 || !ys.isEmpty()) {
            y = new Message("gipa-" + ys.size()).scalar(y).round(round).challenge();
        }
        ys.add(y);
        return y;
    }

    /** Where the polynomials of the keys are opened. */
    Fr z(Round lastRound, Last last) {
        Fr x = y.inverse();
        if (version1) {
            return new Message("random-z").scalar(x).keys(last).challenge();
        }
        Fr link = new Message("gipa-extra-link")
                .scalar(x)
                .proof(last)
                .round(lastRound)
                .challenge();
        return new Message("random-z").scalar(link).keys(last).proof(last).challenge();
    }

    /** The last v is this polynomial at the secret, times G2; the last R is its value at r. */
    KeyPolynomial vPolynomial() {
        return new KeyPolynomial(List.copyOf(ys), false);
    }

    /** The last w is this polynomial at the secret, times G1. */
    KeyPolynomial wPolynomial() {
        List<Fr> factors = new ArrayList<>();
        for (int j = 0; j < ys.size(); j++) {
            factors.add(ys.get(j).times(r.pow(1L << (ys.size() - 1 - j))).inverse());
        }
        return new KeyPolynomial(factors, true);
    }

    private static final class Message {
        private final ByteArrayOutputStream content = new ByteArrayOutputStream();

        Message(String tag) {
            content.writeBytes(("snarkpack-v1" + tag).getBytes(US_ASCII));
        }

        Message bytes(byte[] bytes) {
            content.writeBytes(bytes);
            return this;
        }

        Message scalar(Fr scalar) {
            return bytes(scalar.toBytes());
        }

        Message point(Point point) {
            return bytes(point.compress());
        }

        Message value(Gt value) {
            return bytes(value.toBytes());
        }

        Message values(PerSecret<Gt> values) {
            return value(values.alpha()).value(values.beta());
        }

        /** Not the order of {@link AggregateFormat}. */
        Message round(Round round) {
            round.both().forEach(products -> value(products.ab()));
            round.both().forEach(products -> point(products.c()));
            round.both().forEach(products -> values(products.commitAb()));
            round.both().forEach(products -> values(products.commitC()));
            return this;
        }

        Message proof(Last last) {
            return point(last.a()).point(last.b()).point(last.c());
        }

        Message keys(Last last) {
            last.v().both().forEach(this::point);
            last.w().both().forEach(this::point);
            return this;
        }

        /** The first digest that is a field element above 1, once its top bit is cleared. Each try appends a count. */
        Fr challenge() {
            for (long attempt = 1; ; attempt++) {
                bytes(Longs.toByteArray(attempt));
                byte[] digest =
                        Hashing.sha256().hashBytes(content.toByteArray()).asBytes();
                digest[Fr.BYTES - 1] &= 0x7f;
                Fr drawn = Fr.isCanonical(digest, 0) ? Fr.fromBytes(digest, 0) : Fr.ZERO;
                if (!drawn.isZero() && !drawn.equals(Fr.ONE)) {
                    return drawn;
                }
            }
        }
    }
}
