package io.sealgrid.proofs.r1cs;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.FrLanes;
import io.sealgrid.proofs.field.LaneSum;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;

/** Runs the {@link LaneProgram} of one template for a fixed number of instances at a time, on one thread. */
final class LaneRunner {
    /** The instances lie far apart in the witness, so each gets this many fields in one copy. */
    private static final int BURST = 16;

    private static final int WORDS = Fr.BYTES / Long.BYTES;

    private final Template template;
    private final LaneProgram program;
    private final FrLanes[] values;
    private final LaneSum sum;
    private final long[] staged;

    LaneRunner(Template template, LaneProgram program, int lanes) {
        this.template = template;
        this.program = program;
        values = Stream.generate(() -> new FrLanes(lanes))
                .limit(program.buffers())
                .toArray(FrLanes[]::new);
        sum = new LaneSum(lanes);
        staged = new long[lanes * BURST * WORDS];
    }

    /** The instances' imports must be in the witness. */
    void run(List<Instance> instances, Witness witness) {
        long[] firstSlots = new long[instances.size()];
        for (int lane = 0; lane < firstSlots.length; lane++) {
            Instance instance = instances.get(lane);
            firstSlots[lane] = witness.circuit().fields().rank(instance.firstVariable());
            for (int i = 0; i < template.fieldImports(); i++) {
                values[i].set(lane, witness.value(instance.variable(i)));
            }
        }
        for (int first = 0; first < template.ownFields(); first += BURST) {
            int count = Math.min(BURST, template.ownFields() - first);
            for (int i = 0; i < count; i++) {
                stage(program.compute(first + i, values, sum), i, firstSlots.length);
            }
            for (int lane = 0; lane < firstSlots.length; lane++) {
                long offset = (firstSlots[lane] + first) * Fr.BYTES;
                MemorySegment.copy(
                        staged, lane * BURST * WORDS, witness.fields(), JAVA_LONG_UNALIGNED, offset, count * WORDS);
            }
        }
    }

    private void stage(FrLanes field, int place, int lanes) {
        for (int lane = 0; lane < lanes; lane++) {
            field.write(lane, staged, lane * BURST + place);
        }
    }
}
