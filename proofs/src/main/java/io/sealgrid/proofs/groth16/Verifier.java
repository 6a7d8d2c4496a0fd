package io.sealgrid.proofs.groth16;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.curve.FixedPoints;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Pairing;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import java.util.List;
import java.util.stream.Stream;

/** Checks proofs under one key. Thread-safe; keep it for all proofs of a circuit. */
public final class Verifier {
    private final VerifyingKey key;
    private final FixedPoints inputPoints;
    private final Pairing alphaBeta;

    public Verifier(VerifyingKey key) {
        this.key = key;
        inputPoints = new FixedPoints(Group.G1, key.ic().subList(1, key.ic().size()));
        alphaBeta = Pairing.of(key.alphaG1(), key.betaG2());
    }

    /**
     * Whether {@code e(A, B) = e(alpha, beta) e(sum of input_i ic_i, gamma) e(C, delta)}.
     *
     * @param inputs the public inputs, without the constant one
     * @throws InvalidInputException if the key is for another number of inputs
     */
    public boolean verify(Proof proof, List<Fr> inputs) {
        if (inputs.size() != key.ic().size() - 1) {
            throw new InvalidInputException("the verifying key is for %d public inputs, not %d"
                    .formatted(key.ic().size() - 1, inputs.size()));
        }
        // A proof that comes straight from a device has not been through Proof.fromBytes.
        if (Stream.of(proof.a(), proof.b(), proof.c()).anyMatch(point -> point.isIdentity() || !point.isInGroup())) {
            return false;
        }
        Point inputSum = key.ic().getFirst().plus(inputPoints.combine(inputs));
        return Pairing.of(proof.a().negate(), proof.b())
                .times(alphaBeta)
                .times(Pairing.of(inputSum, key.gammaG2()))
                .times(Pairing.of(proof.c(), key.deltaG2()))
                .isOne();
    }
}
