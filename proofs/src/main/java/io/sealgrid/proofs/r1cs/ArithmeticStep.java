package io.sealgrid.proofs.r1cs;

import io.sealgrid.proofs.field.Fr;
import java.util.List;

/** Sets a field to the product of one or two sums, plus an offset. */
record ArithmeticStep(int field, List<SumEvaluator> factors, Fr offset) implements WitnessProgram.Step {
    @Override
    public void run(Frame frame) {
        Fr first = factors.getFirst().evaluate(frame);
        frame.fields[field] =
                (factors.size() == 1 ? first : first.times(factors.getLast().evaluate(frame))).plus(offset);
    }
}
