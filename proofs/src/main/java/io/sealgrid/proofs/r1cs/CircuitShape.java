package io.sealgrid.proofs.r1cs;

import io.sealgrid.proofs.field.Fr;
import java.util.Arrays;
import java.util.List;

/**
 * The counts and fingerprints that tell whether two circuits are the same.
 *
 * @param nonzeros the terms of A, B and C
 * @param fingerprints of A, B and C
 */
public record CircuitShape(
        int constraints,
        int inputs,
        int aux,
        long domain,
        int aPoints,
        int bPoints,
        List<Long> nonzeros,
        List<Fr> fingerprints) {
    public static CircuitShape of(Circuit circuit) {
        List<Long> nonzeros = Arrays.stream(Side.values())
                .map(side -> circuit.instances().stream()
                        .mapToLong(instance -> instance.template().matrix(side).terms())
                        .sum())
                .toList();
        return new CircuitShape(
                circuit.constraints(),
                circuit.inputs(),
                circuit.aux(),
                1L << circuit.log2Domain(),
                circuit.aPoints(),
                circuit.bPoints(),
                nonzeros,
                Fingerprints.ofMatrices(circuit));
    }
}
