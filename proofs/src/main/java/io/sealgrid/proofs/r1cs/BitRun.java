package io.sealgrid.proofs.r1cs;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;

/**
 * Bits that one {@link Long#compress} moves at once: some bits of a register, in rising order, which land side by side
 * from {@code target} on.
 */
record BitRun(int register, long mask, long flips, int target) {
    /** Covers {@code sources}, by target position, with few runs. No run crosses a multiple of 64. */
    static BitRun[] cover(NavigableMap<Integer, Register.Source> sources) {
        List<BitRun> runs = new ArrayList<>();
        sources.forEach((target, source) -> {
            long bit = 1L << source.position();
            long flip = source.flipped() ? bit : 0;
            if (!runs.isEmpty() && runs.getLast().continuesWith(target, source)) {
                BitRun last = runs.removeLast();
                runs.add(new BitRun(last.register, last.mask | bit, last.flips | flip, last.target));
            } else {
                runs.add(new BitRun(source.register(), bit, flip, target));
            }
        });
        return runs.toArray(BitRun[]::new);
    }

    /** The run's bits, in their place within their target word. */
    long extract(long[] words) {
        return Long.compress(words[register] ^ flips, mask) << target;
    }

    private boolean continuesWith(int nextTarget, Register.Source source) {
        return source.register() == register
                && mask >>> source.position() == 0
                && nextTarget == target + Long.bitCount(mask)
                && nextTarget % Long.SIZE != 0;
    }
}
