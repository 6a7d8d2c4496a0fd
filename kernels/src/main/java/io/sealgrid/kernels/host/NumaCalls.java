package io.sealgrid.kernels.host;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.BitSet;

/** Linux's system calls for placement, made by number because glibc has no mbind and libnuma may be absent. */
final class NumaCalls {
    private static final boolean ARM = System.getProperty("os.arch").equals("aarch64");
    private static final long MBIND = ARM ? 235 : 237;
    private static final long SCHED_SETAFFINITY = ARM ? 122 : 203;
    private static final long SCHED_GETAFFINITY = ARM ? 123 : 204;
    private static final long MPOL_INTERLEAVE = 3;
    private static final long THIS_THREAD = 0;
    /** Room for the 8192 CPUs that Linux can be built for. */
    private static final int MASK_WORDS = 128;

    @SuppressWarnings("restricted")
    private static final MethodHandle SYSCALL = Linker.nativeLinker()
            .downcallHandle(
                    Linker.nativeLinker().defaultLookup().findOrThrow("syscall"),
                    FunctionDescriptor.of(
                            JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.firstVariadicArg(1));

    private NumaCalls() {}

    /** Unlike MPOL_BIND, interleaving falls back to other nodes, so it also serves for one node that may be full. */
    static boolean interleave(MemorySegment block, BitSet nodes) {
        try (Arena arena = Arena.ofConfined()) {
            // The kernel reads one bit fewer than it is told.
            long bits = nodes.length() + 1L;
            return call(
                            MBIND,
                            block.address(),
                            block.byteSize(),
                            MPOL_INTERLEAVE,
                            mask(nodes, arena).address(),
                            bits)
                    == 0;
        }
    }

    /** The CPUs that this thread may use; empty if the system will not tell. */
    static BitSet affinity() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment mask = mask(new BitSet(), arena);
            call(SCHED_GETAFFINITY, THIS_THREAD, mask.byteSize(), mask.address(), 0, 0);
            return BitSet.valueOf(mask.toArray(JAVA_LONG));
        }
    }

    static boolean setAffinity(BitSet cpus) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment mask = mask(cpus, arena);
            return call(SCHED_SETAFFINITY, THIS_THREAD, mask.byteSize(), mask.address(), 0, 0) == 0;
        }
    }

    private static MemorySegment mask(BitSet members, Arena arena) {
        return arena.allocateFrom(JAVA_LONG, Arrays.copyOf(members.toLongArray(), MASK_WORDS));
    }

    private static long call(long number, long a, long b, long c, long d, long e) {
        try {
            return (long) SYSCALL.invokeExact(number, a, b, c, d, e, 0L);
        } catch (Throwable t) {
            throw new IllegalStateException("system call " + number, t);
        }
    }
}
