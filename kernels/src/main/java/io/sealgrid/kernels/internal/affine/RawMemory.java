package io.sealgrid.kernels.internal.affine;

import static com.google.common.base.Preconditions.checkArgument;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** Memory by address, as blst takes it. Nothing is checked, so the public routines check their arguments first. */
public final class RawMemory {
    @SuppressWarnings("restricted")
    private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private RawMemory() {}

    /** The length of a vector, which must be native and open. */
    public static long elements(MemorySegment vector, int elementBytes) {
        checkArgument(vector.isNative() && vector.scope().isAlive(), "a vector must lie in open native memory");
        checkArgument(vector.byteSize() % elementBytes == 0, "not a vector of %s-byte elements", elementBytes);
        return vector.byteSize() / elementBytes;
    }

    public static long get(long address) {
        return ALL.get(JAVA_LONG_UNALIGNED, address);
    }

    public static void set(long address, long value) {
        ALL.set(JAVA_LONG_UNALIGNED, address, value);
    }

    public static void copy(long to, long from, int bytes) {
        for (int i = 0; i < bytes; i += Long.BYTES) {
            set(to + i, get(from + i));
        }
    }

    public static void clear(long address, int bytes) {
        ALL.asSlice(address, bytes).fill((byte) 0);
    }

    public static void swap(long a, long b, int bytes) {
        for (int i = 0; i < bytes; i += Long.BYTES) {
            long word = get(a + i);
            set(a + i, get(b + i));
            set(b + i, word);
        }
    }

    public static boolean equal(long a, long b, int bytes) {
        for (int i = 0; i < bytes; i += Long.BYTES) {
            if (get(a + i) != get(b + i)) {
                return false;
            }
        }
        return true;
    }

    public static boolean isZero(long address, int bytes) {
        for (int i = 0; i < bytes; i += Long.BYTES) {
            if (get(address + i) != 0) {
                return false;
            }
        }
        return true;
    }
}
