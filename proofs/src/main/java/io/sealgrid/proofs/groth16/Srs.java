package io.sealgrid.proofs.groth16;

import static com.google.common.base.Preconditions.checkArgument;

import io.sealgrid.proofs.host.MemoryBlock;
import java.lang.foreign.MemorySegment;

/**
 * The structured reference string of one circuit: the content of a {@code .params} file, as affine points in one block
 * of off-heap memory. All devices of a node share it. Its owner closes it after the last prover that uses it.
 */
public final class Srs implements AutoCloseable {
    private final VerifyingKey vk;
    private final SrsLayout layout;
    private final MemoryBlock block;

    /** Becomes the owner of the block. */
    public Srs(VerifyingKey vk, SrsLayout layout, MemoryBlock block) {
        checkArgument(block.segment().byteSize() == layout.bytes(), "the block does not fit %s", layout);
        this.vk = vk;
        this.layout = layout;
        this.block = block;
    }

    public VerifyingKey vk() {
        return vk;
    }

    public SrsLayout layout() {
        return layout;
    }

    /** All sections, padded to whole pages, for pinning. */
    public MemorySegment memory() {
        return block.pages();
    }

    public MemorySegment points(Section section) {
        return layout.slice(block.segment(), section);
    }

    @Override
    public void close() {
        block.close();
    }
}
