package io.sealgrid.kernels.cpu;

import static com.google.common.base.Preconditions.checkArgument;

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
    /** The table then has 48 MiB in G1. */
    private static final int MAX_WINDOW_BITS = 16;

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
        Windows windows = Windows.forScalars(size, 2, MAX_WINDOW_BITS);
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
            RunSums runs = new RunSums(
                    group, arena, (digit, sum) -> RawMemory.copy(entry(window, digit), sum, group.affineBytes()));
            for (int known = 1; known < windows.maxDigit(); known *= 2) {
                for (int digit = 1; digit <= known; digit++) {
                    runs.keepTogether(2);
                    runs.add(known + digit, entry(window, known), 1);
                    runs.add(known + digit, entry(window, digit), 1);
                }
                runs.flush();
            }
        }
    }

    private void convert(MemorySegment slots) {
        int slotBytes = group.affineBytes();
        int windowCount = windows.count();
        try (Arena arena = Arena.ofConfined()) {
            RunSums runs = new RunSums(
                    group, arena, (i, sum) -> RawMemory.copy(slots.address() + (long) i * slotBytes, sum, slotBytes));
            MemorySegment plain = arena.allocate(Fr.BYTES, Long.BYTES);
            for (int i = 0; i < slots.byteSize() / slotBytes; i++) {
                MemorySegment slot = slots.asSlice((long) i * slotBytes, slotBytes);
                Fr.read(slot, 0).plain().write(plain, 0);
                slot.fill((byte) 0); // The identity, for a zero scalar.
                runs.keepTogether(windowCount);
                for (int window = 0; window < windowCount; window++) {
                    int digit = windows.digit(plain.address(), window);
                    if (digit != 0) {
                        runs.add(i, entry(window, Math.abs(digit)), digit);
                    }
                }
            }
            runs.flush();
        }
    }

    /** The address of {@code digit * 2^(window * bits)} times the generator. */
    private long entry(int window, int digit) {
        return table.address() + ((long) window * windows.maxDigit() + digit - 1) * group.affineBytes();
    }
}
