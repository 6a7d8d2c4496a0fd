package io.sealgrid.proofs.host;

import static com.google.common.base.Preconditions.checkArgument;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * A large block of zeroed off-heap memory, in huge pages where the kernel grants them. Pages cost nothing until they
 * are touched, and do not count against the JVM's limit on direct memory.
 *
 * <p>Any thread may use the block. Its one owner closes it, after all native code that has its address has finished.
 */
public final class MemoryBlock implements AutoCloseable {
    private static final long HUGE_PAGE_BYTES = 2L << 20;
    private static final boolean LINUX = System.getProperty("os.name").equals("Linux");
    private static final int READ_WRITE = 0x3;

    private static final int PRIVATE_ANONYMOUS = LINUX ? 0x22 : 0x1002;

    private static final int MADV_HUGEPAGE = 14;
    private static final int MADV_DONTDUMP = 16;

    private static final MethodHandle MMAP =
            libc("mmap", FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
    private static final MethodHandle MADVISE =
            libc("madvise", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_INT));
    private static final MethodHandle MUNMAP = libc("munmap", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG));

    private final Arena arena = Arena.ofShared();
    private final MemorySegment pages;
    private final long bytes;

    @SuppressWarnings("restricted")
    private MemoryBlock(long bytes) {
        this.bytes = bytes;
        // Only aligned stretches can become huge pages, so map one more than needed.
        long mappedBytes = roundUp(bytes) + HUGE_PAGE_BYTES;
        long mapping = map(mappedBytes);
        if (mapping == -1) {
            throw new NotEnoughMemoryException("the system refused to map " + Sizes.format(bytes) + " of memory");
        }
        pages = MemorySegment.ofAddress(roundUp(mapping))
                .reinterpret(roundUp(bytes), arena, _ -> unmap(mapping, mappedBytes));
    }

    public static MemoryBlock allocate(long bytes) {
        return allocate(bytes, Placement.FIRST_TOUCH);
    }

    public static MemoryBlock allocate(long bytes, Placement placement) {
        checkArgument(bytes >= 0, "negative size");
        MemoryBlock block = new MemoryBlock(bytes);
        try {
            if (LINUX) {
                advise(block.pages, MADV_HUGEPAGE);
                advise(block.pages, MADV_DONTDUMP);
            }
            placement.place(block.pages);
            return block;
        } catch (RuntimeException e) {
            block.close();
            throw e;
        }
    }

    /** Exactly the bytes that were asked for. */
    public MemorySegment segment() {
        return pages.asSlice(0, bytes);
    }

    /** The same memory, rounded up to whole huge pages, for calls that pin it. */
    public MemorySegment pages() {
        return pages;
    }

    @Override
    public synchronized void close() {
        if (arena.scope().isAlive()) {
            arena.close();
        }
    }

    private static long roundUp(long bytes) {
        return Math.ceilDiv(bytes, HUGE_PAGE_BYTES) * HUGE_PAGE_BYTES;
    }

    private static long map(long bytes) {
        try {
            return (long) MMAP.invokeExact(MemorySegment.NULL, bytes, READ_WRITE, PRIVATE_ANONYMOUS, -1, 0L);
        } catch (Throwable t) {
            throw new IllegalStateException("mmap", t);
        }
    }

    /** Advice may be refused, which costs only speed. */
    private static void advise(MemorySegment pages, int advice) {
        try {
            MADVISE.invokeExact(pages, pages.byteSize(), advice);
        } catch (Throwable t) {
            throw new IllegalStateException("madvise", t);
        }
    }

    private static void unmap(long address, long bytes) {
        try {
            MUNMAP.invokeExact(address, bytes);
        } catch (Throwable t) {
            throw new IllegalStateException("munmap", t);
        }
    }

    @SuppressWarnings("restricted")
    private static MethodHandle libc(String name, FunctionDescriptor descriptor) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), descriptor);
    }
}
