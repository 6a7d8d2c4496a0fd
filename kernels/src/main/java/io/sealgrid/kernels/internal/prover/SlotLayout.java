package io.sealgrid.kernels.internal.prover;

import io.sealgrid.kernels.internal.msm.Msm;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.internal.keys.KeyLayout;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Witness;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.Executor;

/**
 * The bytes that one partition sends to the device besides its witness, and those that come back.
 *
 * <p>The masks of l, a and b lie side by side; a dense circuit has none. The results are, for each section, that of
 * its MSM and then a Jacobian point for its bits, which a dense circuit leaves unused.
 */
record SlotLayout(KeyLayout key) {
    private static final List<Section> SECTIONS = List.of(Section.values());
    private static final long MSM_BYTES = Msm.resultBytes(Group.G2);
    private static final long SECTION_RESULT_BYTES = MSM_BYTES + Group.G2.jacobianBytes();

    static final long RESULT_BYTES = SECTIONS.size() * SECTION_RESULT_BYTES;

    Circuit circuit() {
        return key.circuit();
    }

    long maskOffset(Section section) {
        return (section == Section.L ? 0 : key.query(Section.L).maskBytes())
                + (key.query(section).equals(circuit().b()) ? circuit().a().maskBytes() : 0);
    }

    long maskBytes() {
        return WitnessSums.isDense(circuit())
                ? 0
                : maskOffset(Section.B2) + circuit().b().maskBytes();
    }

    void writeMasks(Witness witness, MemorySegment masks, Executor pool) {
        if (maskBytes() == 0) {
            return;
        }
        for (Section section : List.of(Section.L, Section.A, Section.B2)) {
            key.query(section).writeMask(witness, masks.asSlice(maskOffset(section)), pool);
        }
    }

    static long msmOffset(Section section) {
        return SECTIONS.indexOf(section) * SECTION_RESULT_BYTES;
    }

    static long bitSumOffset(Section section) {
        return msmOffset(section) + MSM_BYTES;
    }
}
