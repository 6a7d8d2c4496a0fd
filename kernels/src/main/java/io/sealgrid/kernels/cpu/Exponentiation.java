package io.sealgrid.kernels.cpu;

import static com.google.common.base.Preconditions.checkArgument;

import io.sealgrid.kernels.internal.affine.BatchAdder;
import io.sealgrid.kernels.internal.affine.RawMemory;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.host.MemoryBlock;
import io.sealgrid.proofs.host.Workers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.LongConsumer;

/**
 * Many multiples of the generator, each the sum of one table entry a window. The time depends on the scalars, which is
 * fine for a test setup and for nothing secret.
 */
public final class Exponentiation {
    private static final int SLICE = 1 << 14;

    private final Group group;
    private final Windows windows;
    private final MemorySegment table;

    private Exponentiation(Group group, Windows windows, MemorySegment table) {
        this.group = group;
        this.windows = windows;
        this.table = table;
    }

    /**
     * Each affine slot starts with a scalar in Montgomery form, and becomes that multiple of the generator.
     *
     * @param pointsDone gets the size of each finished batch, from any thread
     */
    public static void inPlace(Group group, MemorySegment slots, Workers workers, LongConsumer pointsDone) {
        long size = RawMemory.elements(slots, group.affineBytes());
        checkArgument(!slots.isReadOnly(), "the slots must be writable");
        Windows windows = Windows.forScalars(size, 1);
        try (MemoryBlock table =
                MemoryBlock.allocate((long) windows.count() * windows.maxDigit() * group.affineBytes())) {
            Exponentiation exponentiation = new Exponentiation(group, windows, table.segment());
            exponentiation.fillTable(workers);
            workers.forRanges(size, SLICE, (from, to) -> {
                exponentiation.convert(slots.asSlice(from * group.affineBytes(), (to - from) * group.affineBytes()));
                pointsDone.accept(to - from);
            });
        }
    }

    private void fillTable(Workers workers) {
        Point base = group.generator();
        for (int window = 0; window < windows.count(); window++) {
            base.writeAffine(table, (long) window * windows.maxDigit());
            base = base.doubled(windows.bits());
        }
        workers.forRanges(windows.count(), 1, (window, _) -> fillWindow((int) window));
    }

    /** Doubles the known multiples in each round. */
    private void fillWindow(int window) {
        try (Arena arena = Arena.ofConfined()) {
            BatchAdder adder = new BatchAdder(group, arena);
            for (int known = 1; known < windows.maxDigit(); known *= 2) {
                for (int digit = 1; digit <= known; digit++) {
                    RawMemory.copy(entry(window, known + digit), entry(window, digit), group.affineBytes());
                    adder.add(entry(window, known + digit), entry(window, known), 1);
                }
                adder.flush();
            }
        }
    }

    private void convert(MemorySegment slots) {
        long slotBytes = group.affineBytes();
        int count = (int) (slots.byteSize() / slotBytes);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment scalars = arena.allocate((long) count * Fr.BYTES, Long.BYTES);
            for (int i = 0; i < count; i++) {
                Windows.prepare(scalars.address() + (long) i * Fr.BYTES, slots.address() + i * slotBytes);
            }
            slots.fill((byte) 0);
            BatchAdder adder = new BatchAdder(group, arena);
            for (int window = 0; window < windows.count(); window++) {
                addWindow(adder, window, scalars.address(), slots.address(), count);
            }
        }
    }

    private void addWindow(BatchAdder adder, int window, long scalars, long sums, int count) {
        for (long i = 0; i < count; i++) {
            int digit = windows.digit(scalars + i * Fr.BYTES, window);
            if (digit != 0) {
                adder.add(sums + i * group.affineBytes(), entry(window, Math.abs(digit)), digit);
            }
        }
        adder.flush();
    }

    /** The address of {@code digit * 2^(window * bits)} times the generator. */
    private long entry(int window, int digit) {
        return table.address() + ((long) window * windows.maxDigit() + digit - 1) * group.affineBytes();
    }
}
