package io.sealgrid.proofs.r1cs;

import java.util.Arrays;
import java.util.List;

/** The steps that compute a template's own variables from its imports and advice. */
final class WitnessProgram {
    interface Step {
        void run(Frame frame);
    }

    /** A row that only good input satisfies does not hold. */
    static final class BrokenRow extends RuntimeException {
        private static final long serialVersionUID = 1L;

        /** Within the template. */
        final int row;

        BrokenRow(int row) {
            this.row = row;
        }
    }

    private final Step[] steps;

    /** The steps that only work on words. */
    private final Step[] bitSteps;

    private final BitRun[] ownBits;
    private final int registers;
    private final int fields;
    private final int advice;

    WitnessProgram(List<Step> steps, List<Step> bitSteps, BitRun[] ownBits, int registers, int fields, int advice) {
        this.steps = steps.toArray(Step[]::new);
        this.bitSteps = bitSteps.toArray(Step[]::new);
        this.ownBits = ownBits;
        this.registers = registers;
        this.fields = fields;
        this.advice = advice;
    }

    int advice() {
        return advice;
    }

    Frame newFrame() {
        return new Frame(registers, fields);
    }

    /** Runs on a frame that holds the imports, and sets {@code bits} to the own variables; a field counts as 0. */
    void run(Frame frame, long[] bits) {
        run(steps, frame, bits);
    }

    /** The same without any field variable, for a template that has {@link Formulas}. */
    void runBits(Frame frame, long[] bits) {
        run(bitSteps, frame, bits);
    }

    boolean hasBits() {
        return ownBits.length > 0;
    }

    private void run(Step[] chosen, Frame frame, long[] bits) {
        for (Step step : chosen) {
            step.run(frame);
        }
        Arrays.fill(bits, 0);
        for (BitRun run : ownBits) {
            bits[run.target() / Long.SIZE] |= run.extract(frame.words);
        }
    }
}
