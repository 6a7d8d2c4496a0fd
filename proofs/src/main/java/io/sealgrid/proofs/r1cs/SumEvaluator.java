package io.sealgrid.proofs.r1cs;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.ProductSum;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A {@link Sum}, with its terms sorted by how cheaply they can be evaluated. */
final class SumEvaluator {
    private record BitTerm(Register.Source source, Fr coefficient) {}

    private final Fr constant;
    private final BitTerm[] bitTerms;
    private final int[] plainFields;
    private final int[] scaledFields;
    private final Fr[] preparedScales;

    SumEvaluator(Sum sum, List<Storage> storage) {
        List<BitTerm> bits = new ArrayList<>();
        IntStream.Builder plain = IntStream.builder();
        IntStream.Builder scaled = IntStream.builder();
        List<Fr> scales = new ArrayList<>();
        sum.terms().forEach((variable, coefficient) -> {
            if (variable == Num.ONE.variable()) {
                return;
            }
            switch (storage.get(variable)) {
                case Storage.InRegister(Register.Source source) -> bits.add(new BitTerm(source, coefficient));
                case Storage.InField(int index) when coefficient.equals(Fr.ONE) -> plain.add(index);
                case Storage.InField(int index) -> {
                    scaled.add(index);
                    scales.add(ProductSum.prepare(coefficient));
                }
            }
        });
        constant = sum.terms().getOrDefault(Num.ONE.variable(), Fr.ZERO);
        bitTerms = bits.toArray(BitTerm[]::new);
        plainFields = plain.build().toArray();
        scaledFields = scaled.build().toArray();
        preparedScales = scales.toArray(Fr[]::new);
    }

    Fr evaluate(Frame frame) {
        Fr total = constant;
        for (BitTerm term : bitTerms) {
            if (frame.get(term.source())) {
                total = total.plus(term.coefficient());
            }
        }
        for (int field : plainFields) {
            total = total.isZero() ? frame.fields[field] : total.plus(frame.fields[field]);
        }
        if (scaledFields.length == 0) {
            return total;
        }
        for (int i = 0; i < scaledFields.length; i++) {
            frame.productSum.add(preparedScales[i], frame.fields[scaledFields[i]]);
        }
        return total.plus(frame.productSum.take());
    }
}
