package io.sealgrid.kernels.internal.prover;

import io.sealgrid.kernels.internal.msm.Windows;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Query;
import io.sealgrid.proofs.r1cs.Witness;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * The bytes that one partition sends to the device besides its witness, and those that come back.
 *
 * <p>The masks of l, a and b lie side by side. The results are, for each section, a Jacobian point for every window of
 * its MSM and then one for its bits.
 */
record SlotLayout(Circuit circuit) {
    private static final List<Section> SECTIONS = List.of(Section.values());
    private static final int SECTION_RESULT_BYTES = (Windows.MAX_COUNT + 1) * Group.G2.jacobianBytes();

    static final int RESULT_BYTES = SECTIONS.size() * SECTION_RESULT_BYTES;

    Query query(Section section) {
        return section.query(circuit);
    }

    long maskOffset(Section section) {
        return (section == Section.L ? 0 : circuit.l().maskBytes())
                + (query(section).equals(circuit.b()) ? circuit.a().maskBytes() : 0);
    }

    long maskBytes() {
        return maskOffset(Section.B1) + circuit.b().maskBytes();
    }

    void writeMasks(Witness witness, MemorySegment masks) {
        for (Section section : List.of(Section.L, Section.A, Section.B1)) {
            query(section).writeMask(witness, masks.asSlice(maskOffset(section)));
        }
    }

    static long windowSumsOffset(Section section) {
        return (long) SECTIONS.indexOf(section) * SECTION_RESULT_BYTES;
    }

    static long bitSumOffset(Section section) {
        return windowSumsOffset(section)
                + (long) Windows.MAX_COUNT * section.group().jacobianBytes();
    }
}
