package io.sealgrid.proofs.internal.keys;

import com.google.common.collect.Maps;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.groth16.Srs;
import io.sealgrid.proofs.groth16.SrsLayout;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.host.MemoryBlock;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Query;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * The points of a key in memory, packed in the order of {@link Section}. {@link SrsLayout} describes the file.
 *
 * <p>A derived key differs in two sections; docs/prover.md has the algebra. In the place of h it has the basis, whose
 * point i is the sum over k of {@code w^(-ik) h_k}, for each row. Its l has a point for every variable, inputs
 * included, and takes over the quotient's terms that are linear in the witness.
 *
 * @param withB1 whether it has b_g1, which only a blinding whose r is not 0 reads
 */
public record KeyLayout(Circuit circuit, boolean derived, boolean withB1) {
    /** All of a {@code .params} file. */
    public static KeyLayout whole(Circuit circuit) {
        return new KeyLayout(circuit, false, true);
    }

    /** What a node loads of it. */
    public static KeyLayout withoutB1(Circuit circuit) {
        return new KeyLayout(circuit, false, false);
    }

    public static KeyLayout of(ProvingKey key) {
        return new KeyLayout(key.circuit(), key.srs().isDerived(), key.srs().has(Section.B1));
    }

    public List<Section> sections() {
        return Arrays.stream(Section.values())
                .filter(section -> withB1 || section != Section.B1)
                .toList();
    }

    /** Those whose scalars are the witness. */
    public List<Section> witnessSections() {
        return sections().stream().filter(Section.OF_WITNESS::contains).toList();
    }

    /** How the witness meets a section's points. */
    public Query query(Section section) {
        return derived && section == Section.L ? circuit.everyVariable() : section.query(circuit);
    }

    public long points(Section section) {
        return switch (section) {
            case H -> derived ? circuit.rows() : SrsLayout.of(circuit).h();
            case B1 -> withB1 ? circuit.bPoints() : 0;
            case L, A, B2 -> query(section).points();
        };
    }

    public long bytes(Section section) {
        return points(section) * section.group().affineBytes();
    }

    public long bytes() {
        return sections().stream().mapToLong(this::bytes).sum();
    }

    public MemorySegment slice(MemorySegment block, Section section) {
        long offset = Arrays.stream(Section.values())
                .takeWhile(earlier -> earlier != section)
                .mapToLong(this::bytes)
                .sum();
        return block.asSlice(offset, bytes(section));
    }

    /** The key that owns a block of this layout. */
    public ProvingKey keyIn(MemoryBlock block, VerifyingKey vk) {
        Map<Section, MemorySegment> points = Maps.toMap(sections(), section -> slice(block.segment(), section));
        return new ProvingKey(circuit, new Srs(vk, SrsLayout.of(circuit), derived, points, block));
    }
}
