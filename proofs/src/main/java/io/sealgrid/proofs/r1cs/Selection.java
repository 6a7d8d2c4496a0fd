package io.sealgrid.proofs.r1cs;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A fixed subset of a circuit's variables, which tells the place of each member among the members. */
public final class Selection {
    private final long[] words;

    /** The number of members before each word, and then the total. */
    private final int[] ranks;

    private Selection(long[] words) {
        this.words = words;
        ranks = new int[words.length + 1];
        for (int i = 0; i < words.length; i++) {
            ranks[i + 1] = ranks[i] + Long.bitCount(words[i]);
        }
    }

    /** The variables from {@code from} up to {@code variables}. */
    static Selection range(int from, int variables) {
        BitSet members = new BitSet(variables);
        members.set(from, variables);
        return new Selection(Arrays.copyOf(members.toLongArray(), Math.ceilDiv(variables, Long.SIZE)));
    }

    /** The first {@code leading} variables, and all that some instance's template picks. */
    static Selection of(List<Instance> instances, int leading, int variables, Function<Template, BitSet> picks) {
        record Picked(BitSet imports, BitSet own) {}
        Map<Template, Picked> byTemplate = new HashMap<>();
        long[] words = Arrays.copyOf(range(0, leading).words, Math.ceilDiv(variables, Long.SIZE));
        for (Instance instance : instances) {
            Picked picked = byTemplate.computeIfAbsent(instance.template(), template -> {
                BitSet all = picks.apply(template);
                return new Picked(all.get(0, template.imports()), all.get(template.imports(), template.variables()));
            });
            picked.imports().stream().forEach(slot -> {
                int variable = instance.variable(slot);
                words[variable / Long.SIZE] |= 1L << variable;
            });
            orShifted(words, instance.firstVariable(), picked.own().toLongArray());
        }
        return new Selection(words);
    }

    public int size() {
        return ranks[words.length];
    }

    public boolean contains(int variable) {
        return (words[variable / Long.SIZE] >>> variable & 1) != 0;
    }

    /** The number of members below a variable. */
    public int rank(int variable) {
        int word = variable / Long.SIZE;
        return word == words.length ? size() : ranks[word] + Long.bitCount(words[word] & ((1L << variable) - 1));
    }

    public int wordCount() {
        return words.length;
    }

    /** Variables {@code 64 * index} to {@code 64 * index + 63}. */
    public long word(int index) {
        return words[index];
    }

    private static void orShifted(long[] target, int firstBit, long[] source) {
        int shift = firstBit % Long.SIZE;
        for (int i = 0, at = firstBit / Long.SIZE; i < source.length; i++, at++) {
            target[at] |= source[i] << shift;
            long spill = source[i] >>> 1 >>> (Long.SIZE - 1 - shift);
            if (spill != 0) {
                target[at + 1] |= spill;
            }
        }
    }
}
