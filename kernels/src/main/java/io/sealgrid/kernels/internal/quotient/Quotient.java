package io.sealgrid.kernels.internal.quotient;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.Scalars;
import io.sealgrid.kernels.internal.driver.Timeline;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.Powers;
import io.sealgrid.proofs.r1cs.Side;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * Turns the values of A, B and C into the coefficients of H = (AB - C) / (X^n - 1), with six transforms in two buffers.
 *
 * <p>Write AB = low + X^n high. Then H = high, C = low + high, and N = AB mod (X^n + 1) = low - high. So H = (C - N) / 2,
 * and C needs no forward transform. ntt.cuh has the transforms.
 */
public final class Quotient {
    private static final int THREADS = 128;
    private static final int LOG2_TILE = 10;

    /** A strided pass takes at least two neighbouring elements, for a full 64 bytes of each memory access. */
    private static final int MAX_STRIDED_STAGES = LOG2_TILE - 1;

    private record Pass(int lowBit, int stages, int columnBits) {}

    private final int log2Size;
    private final int fineBits;
    private final List<Pass> passes = new ArrayList<>();
    private final DeviceBuffer coarse;
    private final DeviceBuffer fine;
    private final DeviceBuffer roots;
    private final DeviceBuffer scales;

    /** Each of the {@code fineBits} halves the table of twiddles, and costs one more product in one stage. */
    public Quotient(int log2Size, int fineBits, Allocator allocator) {
        this.log2Size = log2Size;
        this.fineBits = Math.min(fineBits, log2Size);
        coarse = allocator.take((long) Fr.BYTES << (log2Size - this.fineBits));
        fine = allocator.take((long) Fr.BYTES << this.fineBits);
        roots = allocator.take((long) Fr.BYTES * (log2Size + 2));
        scales = allocator.take(2 * Fr.BYTES);

        int done = Math.min(log2Size, LOG2_TILE);
        passes.add(new Pass(0, done, 0));
        for (int left = Math.ceilDiv(log2Size - done, MAX_STRIDED_STAGES); left > 0; left--) {
            int stages = Math.ceilDiv(log2Size - done, left);
            passes.add(new Pass(done, stages, LOG2_TILE - stages));
            done += stages;
        }
    }

    public void load(GpuStream stream) {
        stream.uploadNow(
                Scalars.pack(IntStream.range(0, log2Size + 2)
                        .mapToObj(Fr::rootOfUnity)
                        .toList()),
                roots);
        stream.uploadNow(Scalars.pack(List.of(Powers.first(1 << fineBits, Fr.rootOfUnity(log2Size + 1)))), fine);
        // Each inverse transform leaves a factor of n, and N has been through three. Plain factors give plain results.
        Fr overN = Fr.of(1L << log2Size).inverse();
        Fr half = Fr.of(2).inverse();
        stream.uploadNow(
                Scalars.pack(List.of(
                        overN.pow(3).times(half).negate().plain(),
                        overN.times(half).plain())),
                scales);
        long count = coarse.bytes() / Fr.BYTES;
        stream.launchFor("fill_twiddles", count, THREADS, coarse.address(), count, roots.address());
    }

    /**
     * Leaves H in {@code result}, as plain numbers in bit-reversed order.
     *
     * @param evaluate queues the work that writes one side's values into a buffer
     */
    public void compute(
            Timeline timeline, BiConsumer<Side, DeviceBuffer> evaluate, DeviceBuffer result, DeviceBuffer spare) {
        evaluate.accept(Side.A, result);
        toCoset(timeline, result);
        evaluate.accept(Side.B, spare);
        toCoset(timeline, spare);
        transform(timeline, "negacyclic_inverse", passes.reversed(), result, spare);
        evaluate.accept(Side.C, spare);
        transform(timeline, "cyclic_inverse", passes.reversed(), spare, DeviceBuffer.EMPTY);
        long size = 1L << log2Size;
        timeline.kernels(
                "combine",
                stream -> stream.launchFor(
                        "combine", size, THREADS, result.address(), spare.address(), size, scales.address()));
    }

    private void toCoset(Timeline timeline, DeviceBuffer values) {
        transform(timeline, "cyclic_inverse", passes.reversed(), values, DeviceBuffer.EMPTY);
        transform(timeline, "negacyclic_forward", passes, values, DeviceBuffer.EMPTY);
    }

    private void transform(
            Timeline timeline, String kernel, List<Pass> order, DeviceBuffer data, DeviceBuffer factors) {
        timeline.kernels("ntt", stream -> {
            for (Pass pass : order) {
                stream.launch(
                        kernel,
                        1L << (log2Size - pass.stages() - pass.columnBits()),
                        THREADS,
                        data.address(),
                        pass.equals(order.getFirst()) ? factors.address() : 0,
                        pass.lowBit(),
                        pass.stages(),
                        pass.columnBits(),
                        coarse.address(),
                        fine.address(),
                        log2Size - fineBits,
                        fineBits);
            }
        });
    }
}
