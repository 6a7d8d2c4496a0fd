package io.sealgrid.proofs.r1cs;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.ProductSum;
import java.util.ArrayList;
import java.util.List;

/** A {@link Sum}, with its terms sorted by how cheaply they can be evaluated. */
final class SumEvaluator {
    record FieldTerm(int field, Fr coefficient) {}

    private record BitTerm(Register.Source source, Fr coefficient) {}

    private final Fr constant;
    private final List<FieldTerm> fieldTerms = new ArrayList<>();
    private final BitTerm[] bitTerms;
    private final int[] plainFields;
    private final int[] scaledFields;
    private final Fr[] preparedScales;

    SumEvaluator(Sum sum, List<Storage> storage) {
        List<BitTerm> bits = new ArrayList<>();
        sum.terms().forEach((variable, coefficient) -> {
            if (variable == Num.ONE.variable()) {
                return;
            }
            switch (storage.get(variable)) {
                case Storage.InRegister(Register.Source source) -> bits.add(new BitTerm(source, coefficient));
                case Storage.InField(int index) -> fieldTerms.add(new FieldTerm(index, coefficient));
            }
        });
        constant = sum.terms().getOrDefault(Num.ONE.variable(), Fr.ZERO);
        bitTerms = bits.toArray(BitTerm[]::new);
        plainFields = fieldTerms.stream()
                .filter(term -> term.coefficient().equals(Fr.ONE))
                .mapToInt(FieldTerm::field)
                .toArray();
        List<FieldTerm> scaled = fieldTerms.stream()
                .filter(term -> !term.coefficient().equals(Fr.ONE))
                .toList();
        scaledFields = scaled.stream().mapToInt(FieldTerm::field).toArray();
        preparedScales = scaled.stream()
                .map(term -> ProductSum.prepare(term.coefficient()))
                .toArray(Fr[]::new);
    }

    Fr constant() {
        return constant;
    }

    List<FieldTerm> fieldTerms() {
        return fieldTerms;
    }

    boolean hasBits() {
        return bitTerms.length > 0;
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
