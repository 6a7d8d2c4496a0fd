package io.sealgrid.proofs.r1cs;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.FrLanes;
import io.sealgrid.proofs.field.LaneConstant;
import io.sealgrid.proofs.field.LaneSum;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A witness program of nothing but field arithmetic, such as a Poseidon hash, for many instances at once.
 *
 * <p>Values lie in numbered buffers, the imports in the first ones. A buffer is used again after its value's last use,
 * so that all of them stay in the cache.
 */
final class LaneProgram {
    private record Term(LaneConstant factor, int buffer) {}

    private record Product(int left, int right) {}

    private record Operation(int target, Fr constant, List<Term> terms, List<Product> products) {}

    /** For each own field; the last of its operations gives the value. */
    private final List<List<Operation>> fields = new ArrayList<>();

    private final int[] bufferOfField;
    private final Deque<Integer> free = new ArrayDeque<>();
    private int buffers;

    private LaneProgram(List<ArithmeticStep> steps, int imports) {
        Map<Integer, ArithmeticStep> lastUse = new HashMap<>();
        for (ArithmeticStep step : steps) {
            lastUse.put(step.field(), step);
            operands(step).forEach(field -> lastUse.put(field, step));
        }
        buffers = imports;
        bufferOfField = IntStream.range(0, imports + steps.size()).toArray();
        for (ArithmeticStep step : steps) {
            fields.add(compile(step));
            IntStream.concat(operands(step), IntStream.of(step.field()))
                    .filter(field -> lastUse.remove(field, step))
                    .forEach(field -> free.push(bufferOfField[field]));
        }
    }

    /** Nothing if a step does anything else, or if there is none. */
    static Optional<LaneProgram> of(List<WitnessProgram.Step> steps, int fields) {
        List<ArithmeticStep> arithmetic = new ArrayList<>();
        for (WitnessProgram.Step step : steps) {
            if (!(step instanceof ArithmeticStep sums && sums.factors().stream().allMatch(LaneProgram::fits))) {
                return Optional.empty();
            }
            arithmetic.add(sums);
        }
        return steps.isEmpty() ? Optional.empty() : Optional.of(new LaneProgram(arithmetic, fields - steps.size()));
    }

    int buffers() {
        return buffers;
    }

    /** Computes an own field, after those before it. The result holds until the next call. */
    FrLanes compute(int ownField, FrLanes[] values, LaneSum sum) {
        for (Operation operation : fields.get(ownField)) {
            sum.begin(operation.constant());
            operation.terms().forEach(term -> sum.add(term.factor(), values[term.buffer()]));
            operation.products().forEach(product -> sum.add(values[product.left()], values[product.right()]));
            sum.take(values[operation.target()]);
        }
        return values[fields.get(ownField).getLast().target()];
    }

    private List<Operation> compile(ArithmeticStep step) {
        int target = allocate();
        bufferOfField[step.field()] = target;
        if (step.factors().size() == 1) {
            return List.of(linear(target, step.factors().getFirst(), step.offset()));
        }
        List<Operation> operations = new ArrayList<>();
        int left = bufferOf(step.factors().getFirst(), operations);
        int right = bufferOf(step.factors().getLast(), operations);
        operations.forEach(temporary -> free.push(temporary.target()));
        operations.add(new Operation(target, step.offset(), List.of(), List.of(new Product(left, right))));
        return operations;
    }

    /** A sum that is not just a field needs an operation of its own. */
    private int bufferOf(SumEvaluator sum, List<Operation> operations) {
        if (sum.constant().isZero() && sum.fieldTerms().size() == 1) {
            SumEvaluator.FieldTerm only = sum.fieldTerms().getFirst();
            if (only.coefficient().equals(Fr.ONE)) {
                return bufferOfField[only.field()];
            }
        }
        operations.add(linear(allocate(), sum, Fr.ZERO));
        return operations.getLast().target();
    }

    private Operation linear(int target, SumEvaluator sum, Fr offset) {
        List<Term> terms = sum.fieldTerms().stream()
                .map(term -> new Term(new LaneConstant(term.coefficient()), bufferOfField[term.field()]))
                .toList();
        return new Operation(target, sum.constant().plus(offset), terms, List.of());
    }

    private int allocate() {
        return free.isEmpty() ? buffers++ : free.pop();
    }

    private static boolean fits(SumEvaluator sum) {
        return !sum.hasBits() && sum.fieldTerms().size() <= LaneSum.MAX_TERMS;
    }

    private static IntStream operands(ArithmeticStep step) {
        return step.factors().stream()
                .flatMap(sum -> sum.fieldTerms().stream())
                .mapToInt(SumEvaluator.FieldTerm::field);
    }
}
