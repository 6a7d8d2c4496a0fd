package io.sealgrid.proofs.groth16;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Maps;
import io.sealgrid.proofs.host.MemoryBlock;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;

/**
 * The structured reference string of one circuit: the content of a {@code .params} file, as affine points in one block
 * of off-heap memory. All devices of a node share it. Its owner closes it after the last prover that uses it.
 */
public final class Srs implements AutoCloseable {
    private final VerifyingKey vk;
    private final SrsLayout layout;
    private final boolean derived;
    private final Map<Section, MemorySegment> points;
    private final MemoryBlock block;

    /** Becomes the owner of the block, which holds the whole file's points. */
    public Srs(VerifyingKey vk, SrsLayout layout, MemoryBlock block) {
        this(vk, layout, false, sections(layout, block), block);
    }

    /** Becomes the owner of the block, of which the sections are slices. Only b_g1 may be left out. */
    public Srs(
            VerifyingKey vk, SrsLayout layout, boolean derived, Map<Section, MemorySegment> points, MemoryBlock block) {
        this.vk = vk;
        this.layout = layout;
        this.derived = derived;
        this.points = Map.copyOf(points);
        this.block = block;
    }

    public VerifyingKey vk() {
        return vk;
    }

    /** That of the file. */
    public SrsLayout layout() {
        return layout;
    }

    /** Whether h and l are those of a derived key, and not the file's. */
    public boolean isDerived() {
        return derived;
    }

    /** A node leaves b_g1 out. */
    public boolean has(Section section) {
        return points.containsKey(section);
    }

    /** All sections, padded to whole pages, for pinning. */
    public MemorySegment memory() {
        return block.pages();
    }

    public MemorySegment points(Section section) {
        MemorySegment loaded = points.get(section);
        checkState(loaded != null, "this key was loaded without %s", section);
        return loaded;
    }

    @Override
    public void close() {
        block.close();
    }

    private static Map<Section, MemorySegment> sections(SrsLayout layout, MemoryBlock block) {
        checkArgument(block.segment().byteSize() == layout.bytes(), "the block does not fit %s", layout);
        return Maps.toMap(List.of(Section.values()), section -> layout.slice(block.segment(), section));
    }
}
