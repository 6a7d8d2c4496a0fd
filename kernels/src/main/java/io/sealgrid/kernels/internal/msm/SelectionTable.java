package io.sealgrid.kernels.internal.msm;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.proofs.r1cs.Selection;
import java.lang.foreign.MemorySegment;

/** A subset of a circuit's variables on a GPU, as the {@code Members} of digits.cuh. */
public final class SelectionTable {
    private final Selection selection;
    private final DeviceBuffer table;

    public SelectionTable(Selection selection, Allocator allocator) {
        this.selection = selection;
        table = allocator.take(2L * Long.BYTES * selection.wordCount());
    }

    public void load(GpuStream stream) {
        int[] members = new int[(int) (table.bytes() / Integer.BYTES)];
        for (int half = 0; half < members.length / 2; half++) {
            members[2 * half] = (int) (selection.word(half / 2) >>> (half % 2 * Integer.SIZE));
            members[2 * half + 1] = selection.rank(half * Integer.SIZE);
        }
        stream.uploadNow(MemorySegment.ofArray(members), table);
    }

    /** The member of a rank. */
    public int variable(int rank) {
        int low = 0;
        int high = selection.wordCount() * Long.SIZE;
        while (high - low > 1) {
            int middle = (low + high) >>> 1;
            if (selection.rank(middle) <= rank) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low;
    }

    DeviceBuffer table() {
        return table;
    }
}
