package io.sealgrid.proofs.internal.snarkpack;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.curve.FixedPoints;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.Powers;
import io.sealgrid.proofs.field.ProductSum;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.internal.pairing.Gt;
import io.sealgrid.proofs.internal.pairing.Vectors;
import java.security.SecureRandom;
import java.util.List;
import java.util.stream.Stream;

/** The equations of many Groth16 proofs under one key, each to the power of a weight, as one. Thread-safe. */
public final class Groth16Sum {
    private final VerifyingKey key;
    private final FixedPoints inputPoints;
    private final SecureRandom random = new SecureRandom();

    /** For proofs with so many public inputs, without the constant one. */
    public Groth16Sum(VerifyingKey key, int inputs) {
        if (inputs != key.ic().size() - 1) {
            throw new InvalidInputException("the verifying key is for %d public inputs, not %d"
                    .formatted(key.ic().size() - 1, inputs));
        }
        this.key = key;
        inputPoints = new FixedPoints(Group.G1, key.ic());
    }

    /**
     * Whether all of these proofs verify, at a fraction of the cost of verifying each. The weights are random, so errors
     * cannot cancel. The points must be known to lie in their groups.
     *
     * @param inputs for each proof, without the constant one
     */
    public boolean allVerify(List<Proof> proofs, List<List<Fr>> inputs) {
        List<Fr> weights = List.of(Powers.first(proofs.size(), Fr.random(random)));
        Point c = Vectors.SERIAL.combine(proofs.stream().map(Proof::c).toList(), weights);
        return Vectors.SERIAL
                .weightedPairing(
                        weights,
                        proofs.stream().map(Proof::a).toList(),
                        proofs.stream().map(Proof::b).toList())
                .equals(expectedAb(weights, inputs, c));
    }

    /**
     * What the product of {@code e(A_i, B_i)^weight_i} is if the proofs are right.
     *
     * @param inputs as many as there are weights, or fewer if the last proof is repeated
     * @param c the sum of {@code weight_i C_i}
     */
    Gt expectedAb(List<Fr> weights, List<List<Fr>> inputs, Point c) {
        List<ProductSum> ofInputs =
                Stream.generate(ProductSum::new).limit(key.ic().size() - 1).toList();
        for (int i = 0; i < weights.size(); i++) {
            Fr weight = ProductSum.prepare(weights.get(i));
            List<Fr> own = inputs.get(Math.min(i, inputs.size() - 1));
            for (int input = 0; input < ofInputs.size(); input++) {
                ofInputs.get(input).add(weight, own.get(input));
            }
        }
        Fr weightSum = weights.stream().reduce(Fr.ZERO, Fr::plus);
        List<Fr> sums = Stream.concat(Stream.of(weightSum), ofInputs.stream().map(ProductSum::take))
                .toList();
        return Vectors.SERIAL.pairing(
                List.of(key.alphaG1().times(weightSum), inputPoints.combine(sums), c),
                List.of(key.betaG2(), key.gammaG2(), key.deltaG2()));
    }
}
