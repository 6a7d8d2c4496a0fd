package io.sealgrid.proofs.field;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** An immutable list that takes 32 bytes an element, and gives the garbage collector one object to look at. */
public final class PackedElements extends AbstractList<Fr> implements RandomAccess {
    private static final int LIMBS = Fr.BYTES / Long.BYTES;
    private static final int PARALLEL_FROM = 1 << 16;

    private final long[] limbs;
    private final int first;
    private final int size;

    private PackedElements(long[] limbs, int first, int size) {
        this.limbs = limbs;
        this.first = first;
        this.size = size;
    }

    public static PackedElements copyOf(List<Fr> elements) {
        return elements instanceof PackedElements packed
                ? packed
                : generate(elements.size(), List.copyOf(elements)::get);
    }

    /** The function is called once for each index, from several threads if there are many. */
    public static PackedElements generate(int size, IntFunction<Fr> element) {
        long[] limbs = new long[Math.multiplyExact(LIMBS, size)];
        indexes(size).forEach(i -> element.apply(i).write(limbs, i));
        return new PackedElements(limbs, 0, size);
    }

    public static PackedElements concat(List<? extends List<Fr>> parts) {
        int size = parts.stream().mapToInt(List::size).reduce(0, Math::addExact);
        long[] limbs = new long[Math.multiplyExact(LIMBS, size)];
        int at = 0;
        for (List<Fr> part : parts) {
            PackedElements packed = copyOf(part);
            System.arraycopy(packed.limbs, LIMBS * packed.first, limbs, LIMBS * at, LIMBS * packed.size);
            at += packed.size;
        }
        return new PackedElements(limbs, 0, size);
    }

    /** The indexes of a list, as a stream that is parallel where that pays. */
    public static IntStream indexes(int size) {
        IntStream all = IntStream.range(0, size);
        return size < PARALLEL_FROM ? all : all.parallel();
    }

    /** Writes them as a vector in Montgomery form. */
    public void copyTo(MemorySegment vector) {
        MemorySegment.copy(limbs, LIMBS * first, vector, JAVA_LONG_UNALIGNED, 0, LIMBS * size);
    }

    @Override
    public Fr get(int index) {
        return Fr.read(limbs, first + Objects.checkIndex(index, size));
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public PackedElements subList(int from, int to) {
        Objects.checkFromToIndex(from, to, size);
        return new PackedElements(limbs, first + from, to - from);
    }
}
