package io.sealgrid.proofs.r1cs;

import com.google.common.base.Suppliers;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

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
    private final BitRun[] ownBits;
    private final int registers;
    private final int fields;
    private final int advice;
    private final Supplier<Optional<LaneProgram>> lanes;

    WitnessProgram(List<Step> steps, BitRun[] ownBits, int registers, int fields, int advice) {
        this.steps = steps.toArray(Step[]::new);
        this.ownBits = ownBits;
        this.registers = registers;
        this.fields = fields;
        this.advice = advice;
        lanes = Suppliers.memoize(() -> ownBits.length == 0 ? LaneProgram.of(steps, fields) : Optional.empty());
    }

    int advice() {
        return advice;
    }

    /** Made at the first call, since it takes a kilobyte for each coefficient. */
    Optional<LaneProgram> lanes() {
        return lanes.get();
    }

    Frame newFrame() {
        return new Frame(registers, fields);
    }

    /** Runs on a frame that holds the imports, and sets {@code bits} to the own variables; a field counts as 0. */
    void run(Frame frame, long[] bits) {
        for (Step step : steps) {
            step.run(frame);
        }
        Arrays.fill(bits, 0);
        for (BitRun run : ownBits) {
            bits[run.target() / Long.SIZE] |= run.extract(frame.words);
        }
    }
}
