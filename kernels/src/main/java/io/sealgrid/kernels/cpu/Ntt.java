package io.sealgrid.kernels.cpu;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static io.sealgrid.kernels.cpu.ScalarArithmetic.add;
import static io.sealgrid.kernels.cpu.ScalarArithmetic.multiply;
import static io.sealgrid.kernels.cpu.ScalarArithmetic.subtract;

import com.google.common.math.LongMath;
import io.sealgrid.kernels.internal.affine.RawMemory;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.host.MemoryBlock;
import io.sealgrid.proofs.host.Workers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.RoundingMode;
import java.util.List;

/**
 * Number-theoretic transforms of one size n, in place, on native vectors in Montgomery form. Thread-safe.
 *
 * <p>A transform walks a tree of moduli. Node k stands for {@code X^2m - t_k^2} and splits into node 2k,
 * {@code X^m - t_k}, and node 2k + 1, {@code X^m + t_k}, where t_k is the root of order 2n to the power of k with its
 * bits reversed. Starting at node 0 works modulo {@code X^n - 1}, and starting at node 1 modulo {@code X^n + 1}, with
 * no scaling for the coset. The leaves are the polynomial's values, in bit-reversed order.
 */
public final class Ntt implements AutoCloseable {
    private static final int CYCLIC = 0;
    private static final int NEGACYCLIC = 1;

    /** A task has 2^12 butterflies. It does all the levels that stay within its 256 KiB in one go. */
    private static final int LOG2_TASK = 12;

    private static final int TASK = 1 << LOG2_TASK;

    private final int log2Size;
    private final long size;
    private final Workers workers;
    private final MemoryBlock twiddles;

    public Ntt(int log2Size, Workers workers) {
        checkArgument(log2Size >= 0 && log2Size < 32, "no transform of size 2^%s", log2Size);
        this.log2Size = log2Size;
        this.workers = workers;
        size = 1L << log2Size;
        twiddles = MemoryBlock.allocate(size * Fr.BYTES);
        try {
            fillTwiddles();
        } catch (RuntimeException e) {
            twiddles.close();
            throw e;
        }
    }

    /** Turns coefficients into the values at 1, w, w^2, ..., where w is {@link Fr#rootOfUnity}. */
    public void forward(MemorySegment vector) {
        split(vector, CYCLIC);
        reverseBits(vector);
    }

    /** Undoes {@link #forward}. */
    public void inverse(MemorySegment vector) {
        reverseBits(vector);
        join(vector, CYCLIC);
        scale(vector, Fr.of(size).inverse());
    }

    /** Turns the values of a polynomial P into {@code w^i P'(w^i) / n}: its coefficient k is multiplied by k / n. */
    public void slope(MemorySegment vector) {
        inverse(vector);
        Fr step = Fr.of(size).inverse();
        workers.forRanges(size, TASK, (from, to) -> {
            Fr factor = step.times(Fr.of(from));
            for (long k = from; k < to; k++, factor = factor.plus(step)) {
                Fr.read(vector, k).times(factor).write(vector, k);
            }
        });
        forward(vector);
    }

    /**
     * Turns the values of A into the coefficients of {@code H = (AB - C) / (X^n - 1)}, given that AB = C on the domain.
     * The last of them is zero. Overwrites the other two vectors.
     *
     * <p>If {@code AB = low + X^n H}, then {@code C = low + H}, and modulo {@code X^n + 1} the product is
     * {@code N = low - H}. So {@code H = (C - N) / 2}, which takes six transforms.
     */
    public void quotient(MemorySegment a, MemorySegment b, MemorySegment c) {
        for (MemorySegment values : List.of(a, b, c)) {
            reverseBits(values);
            join(values, CYCLIC);
        }
        split(a, NEGACYCLIC);
        split(b, NEGACYCLIC);
        workers.forRanges(size, TASK, (from, to) -> {
            for (long at = from * Fr.BYTES; at < to * Fr.BYTES; at += Fr.BYTES) {
                multiply(a.address() + at, a.address() + at, b.address() + at);
            }
        });
        join(a, NEGACYCLIC);
        // Each join has left a factor n: one in C, three in N.
        Fr scaleC = Fr.of(2 * size).inverse();
        Fr scaleN = scaleC.times(Fr.of(size).pow(2).inverse());
        scale(c, scaleC);
        scale(a, scaleN);
        workers.forRanges(size, TASK, (from, to) -> {
            for (long at = from * Fr.BYTES; at < to * Fr.BYTES; at += Fr.BYTES) {
                subtract(a.address() + at, c.address() + at, a.address() + at);
            }
        });
    }

    @Override
    public void close() {
        twiddles.close();
    }

    private void fillTwiddles() {
        MemorySegment table = twiddles.segment();
        long first = table.address();
        Fr.ONE.write(table, 0);
        for (int level = 0; level < log2Size; level++) {
            long known = 1L << level;
            long root = first + known * Fr.BYTES;
            Fr.rootOfUnity(level + 2).write(table, known);
            workers.forRanges(known, TASK, (from, to) -> {
                for (long k = Math.max(from, 1); k < to; k++) {
                    multiply(root + k * Fr.BYTES, root, first + k * Fr.BYTES);
                }
            });
        }
    }

    /** From coefficients down to the leaves. */
    private void split(MemorySegment vector, int root) {
        long address = addressOf(vector);
        for (int level = log2Size - 1; level > LOG2_TASK; level--) {
            int log2Gap = level;
            workers.forRanges(size / 2, TASK, (from, to) -> splitLevel(address, root, log2Gap, from, to));
        }
        workers.forRanges(size / 2, TASK, (from, to) -> {
            for (int log2Gap = Math.min(LOG2_TASK, log2Size - 1); log2Gap >= 0; log2Gap--) {
                splitLevel(address, root, log2Gap, from, to);
            }
        });
    }

    /** From the leaves up to n times the coefficients. */
    private void join(MemorySegment vector, int root) {
        long address = addressOf(vector);
        workers.forRanges(size / 2, TASK, (from, to) -> {
            for (int log2Gap = 0; log2Gap <= Math.min(LOG2_TASK, log2Size - 1); log2Gap++) {
                joinLevel(address, root, log2Gap, from, to);
            }
        });
        for (int level = LOG2_TASK + 1; level < log2Size; level++) {
            int log2Gap = level;
            workers.forRanges(size / 2, TASK, (from, to) -> joinLevel(address, root, log2Gap, from, to));
        }
    }

    /** (x, y) becomes (x + t y, x - t y). */
    private void splitLevel(long vector, int root, int log2Gap, long from, long to) {
        long table = twiddles.pages().address();
        long firstNode = (long) root << (log2Size - 1 - log2Gap);
        try (Arena arena = Arena.ofConfined()) {
            long product = arena.allocate(Fr.BYTES, Fr.BYTES).address();
            for (long i = from; i < to; i++) {
                long block = i >>> log2Gap;
                long x = vector + (i + (block << log2Gap)) * Fr.BYTES;
                long y = x + ((long) Fr.BYTES << log2Gap);
                multiply(product, y, table + (firstNode + block) * Fr.BYTES);
                subtract(y, x, product);
                add(x, x, product);
            }
        }
    }

    /** (x, y) becomes (x + y, (x - y) / t). Node 0 aside, 1 / t is minus the twiddle of the node's mirror image. */
    private void joinLevel(long vector, int root, int log2Gap, long from, long to) {
        long table = twiddles.pages().address();
        long firstNode = (long) root << (log2Size - 1 - log2Gap);
        try (Arena arena = Arena.ofConfined()) {
            long difference = arena.allocate(Fr.BYTES, Fr.BYTES).address();
            for (long i = from; i < to; i++) {
                long block = i >>> log2Gap;
                long node = firstNode + block;
                long x = vector + (i + (block << log2Gap)) * Fr.BYTES;
                long y = x + ((long) Fr.BYTES << log2Gap);
                subtract(difference, node == 0 ? x : y, node == 0 ? y : x);
                add(x, x, y);
                long mirror = node == 0 ? 0 : node ^ (Long.highestOneBit(node) - 1);
                multiply(y, difference, table + mirror * Fr.BYTES);
            }
        }
    }

    private void scale(MemorySegment vector, Fr factor) {
        long first = addressOf(vector);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment stored = arena.allocate(Fr.BYTES, Fr.BYTES);
            factor.write(stored, 0);
            workers.forRanges(size, TASK, (from, to) -> {
                for (long element = first + from * Fr.BYTES; element < first + to * Fr.BYTES; element += Fr.BYTES) {
                    multiply(element, element, stored.address());
                }
            });
        }
    }

    private void reverseBits(MemorySegment vector) {
        addressOf(vector);
        reverseBits(vector, Fr.BYTES, workers);
    }

    /** Swaps each of 2^k elements with the one whose index has its k bits in reverse. */
    public static void reverseBits(MemorySegment vector, int elementBytes, Workers workers) {
        long count = RawMemory.elements(vector, elementBytes);
        int shift = Long.SIZE - LongMath.log2(count, RoundingMode.UNNECESSARY);
        long first = vector.address();
        workers.forRanges(count, TASK, (from, to) -> {
            for (long i = from; i < to; i++) {
                long reversed = Long.reverse(i) >>> shift;
                if (i < reversed) {
                    RawMemory.swap(first + i * elementBytes, first + reversed * elementBytes, elementBytes);
                }
            }
        });
    }

    private long addressOf(MemorySegment vector) {
        checkState(twiddles.pages().scope().isAlive(), "the transform is closed");
        checkArgument(
                RawMemory.elements(vector, Fr.BYTES) == size && !vector.isReadOnly(),
                "needs %s writable elements",
                size);
        return vector.address();
    }
}
