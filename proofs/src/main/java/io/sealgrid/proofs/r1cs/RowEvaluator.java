package io.sealgrid.proofs.r1cs;

import io.sealgrid.proofs.field.Fr;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Optional;

/** Multiplies A, B and C by a witness in the obvious way, on the common pool. */
public final class RowEvaluator {
    private RowEvaluator() {}

    /** Writes the value of each row on one side. Entries past the last row are left as they are. */
    public static void evaluate(Witness witness, Side side, MemorySegment values) {
        witness.circuit().instances().parallelStream().forEach(instance -> {
            Fr[] variables = variables(instance, witness);
            for (int row = 0; row < instance.template().rows(); row++) {
                value(instance.template(), side, row, variables).write(values, instance.firstRow() + row);
            }
        });
    }

    /** Checks every row, and throws {@link UnsatisfiedException} for the first that does not hold. */
    public static void check(Witness witness) {
        witness.circuit().instances().parallelStream()
                .map(instance -> firstUnsatisfied(instance, witness))
                .flatMap(Optional::stream)
                .findFirst()
                .ifPresent(unsatisfied -> {
                    throw unsatisfied;
                });
    }

    private static Optional<UnsatisfiedException> firstUnsatisfied(Instance instance, Witness witness) {
        Template template = instance.template();
        Fr[] variables = variables(instance, witness);
        for (int row = 0; row < template.rows(); row++) {
            Fr product = times(value(template, Side.A, row, variables), value(template, Side.B, row, variables));
            if (!product.equals(value(template, Side.C, row, variables))) {
                return Optional.of(instance.unsatisfied(row));
            }
        }
        return Optional.empty();
    }

    private static Fr[] variables(Instance instance, Witness witness) {
        Fr[] values = new Fr[instance.template().variables()];
        Arrays.setAll(values, variable -> witness.value(instance.variable(variable)));
        return values;
    }

    private static Fr value(Template template, Side side, int row, Fr[] variables) {
        Matrix matrix = template.matrix(side);
        Fr sum = Fr.ZERO;
        for (int term = matrix.firstTerm(row); term < matrix.firstTerm(row + 1); term++) {
            Fr variable = variables[matrix.variable(term)];
            if (!variable.isZero()) {
                sum = sum.plus(times(template.coefficients().get(matrix.coefficientId(term)), variable));
            }
        }
        return sum;
    }

    private static Fr times(Fr factor, Fr mostlyABit) {
        return mostlyABit.isZero() ? Fr.ZERO : mostlyABit.equals(Fr.ONE) ? factor : factor.times(mostlyABit);
    }
}
