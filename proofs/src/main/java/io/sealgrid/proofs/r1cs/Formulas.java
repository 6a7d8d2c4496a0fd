package io.sealgrid.proofs.r1cs;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;

/**
 * How a template's own field variables follow from its imports, bits and advice, as data that a device can run.
 *
 * @param sums a row for each step, whose value is {@code A * B + C}
 */
public record Formulas(List<Step> steps, Map<Side, Matrix> sums) {
    /** What becomes of a value. Those that are kept are the own field variables, in order. */
    public sealed interface Step {}

    public record Keep() implements Step {}

    /** Keeps a value of the instance's advice instead. */
    public record KeepAdvice(int position) implements Step {}

    /** Bad input makes the value other than zero. */
    public record RequireZero() implements Step {}

    public Matrix sum(Side side) {
        return requireNonNull(sums.get(side));
    }
}
