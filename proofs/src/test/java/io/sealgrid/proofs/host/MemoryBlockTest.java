package io.sealgrid.proofs.host;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MemoryBlockTest {
    @Test
    void isAlignedZeroedPlacedAndUnusableOnceClosed() {
        List<MemorySegment> placed = new ArrayList<>();
        MemoryBlock block = MemoryBlock.allocate(1001, placed::add);
        MemorySegment segment = block.segment();
        assertThat(segment.toArray(JAVA_BYTE)).hasSize(1001).containsOnly(0);
        assertThat(segment.address() % (2 << 20)).isZero();
        assertThat(placed).singleElement().extracting(MemorySegment::byteSize).isEqualTo(2L << 20);
        block.close();
        block.close();
        assertThatThrownBy(() -> segment.get(JAVA_BYTE, 0)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void anImpossibleSizeIsNamed() {
        assertThatThrownBy(() -> MemoryBlock.allocate(1L << 60))
                .isInstanceOf(NotEnoughMemoryException.class)
                .hasMessageContaining("1.0 EiB");
    }
}
