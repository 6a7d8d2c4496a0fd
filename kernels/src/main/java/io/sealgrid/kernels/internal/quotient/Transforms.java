package io.sealgrid.kernels.internal.quotient;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.ConstantTables;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.Kernel;
import io.sealgrid.kernels.internal.driver.Scalars;
import io.sealgrid.kernels.internal.driver.Timeline;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.Powers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Number-theoretic transforms of one size, between values in natural order and coefficients in bit-reversed order. An
 * inverse one leaves n times the coefficients. ntt.cuh has the kernels.
 */
public final class Transforms {
    private static final int LOG2_TILE = 10;

    /** A strided pass takes at least two neighbouring elements, for a full 64 bytes of each memory access. */
    private static final int MAX_STRIDED_STAGES = LOG2_TILE - 1;

    private enum Kind {
        CYCLIC_INVERSE,
        CYCLIC_FORWARD,
        NEGACYCLIC_INVERSE,
        NEGACYCLIC_FORWARD,
        SLOPE
    }

    interface NttKernel extends Kernel {
        @Override
        default int threadsPerBlock() {
            return 128;
        }
    }

    /** What a transform's results are multiplied by, and then increased by, as they are stored. Either may be empty. */
    record Finish(DeviceBuffer factors, DeviceBuffer addends) {
        static final Finish NONE = times(DeviceBuffer.EMPTY);

        static Finish times(DeviceBuffer factors) {
            return new Finish(factors, DeviceBuffer.EMPTY);
        }
    }

    /** a = a b */
    record MultiplyVectors(DeviceBuffer a, DeviceBuffer b, int count) implements NttKernel {
        MultiplyVectors(DeviceBuffer a, DeviceBuffer b) {
            this(a, b, (int) (a.bytes() / Fr.BYTES));
        }
    }

    /** a = a scales[0] + b scales[1] */
    record Combine(DeviceBuffer a, DeviceBuffer b, int count, DeviceBuffer scales) implements NttKernel {
        Combine(DeviceBuffer a, DeviceBuffer b, DeviceBuffer scales) {
            this(a, b, (int) (a.bytes() / Fr.BYTES), scales);
        }
    }

    private record Pass(int lowBit, int stages, int columnBits) {}

    private record Twiddles(DeviceBuffer coarse, DeviceBuffer fine, int coarseBits, int fineBits) {}

    private record FillTwiddles(DeviceBuffer coarse, int count, DeviceBuffer roots) implements NttKernel {}

    private record Transform(
            Kind kind, DeviceBuffer target, DeviceBuffer source, Finish finish, Pass pass, Twiddles twiddles)
            implements NttKernel {}

    private record Step(Kind kind, Pass pass) {}

    private final int log2Size;
    private final List<Pass> passes = new ArrayList<>();
    private final ConstantTables tables;
    private final Twiddles twiddles;
    private final DeviceBuffer roots;

    /**
     * Each of the {@code fineBits} halves the table of twiddles, and costs one more product in one stage. The first is free
     * in a cyclic transform.
     */
    public Transforms(int log2Size, int fineBits, Allocator lasting) {
        this.log2Size = log2Size;
        int fine = Math.min(fineBits, log2Size);
        tables = new ConstantTables(lasting);
        roots = tables.add(Scalars.pack(
                IntStream.range(0, log2Size + 2).mapToObj(Fr::rootOfUnity).toList()));
        twiddles = new Twiddles(
                lasting.take((long) Fr.BYTES << (log2Size - fine)),
                tables.add(Scalars.pack(List.of(Powers.first(1 << fine, Fr.rootOfUnity(log2Size + 1))))),
                log2Size - fine,
                fine);

        int done = Math.min(log2Size, LOG2_TILE);
        passes.add(new Pass(0, done, 0));
        for (int left = Math.ceilDiv(log2Size - done, MAX_STRIDED_STAGES); left > 0; left--) {
            int stages = Math.ceilDiv(log2Size - done, left);
            passes.add(new Pass(done, stages, LOG2_TILE - stages));
            done += stages;
        }
    }

    public void load(GpuStream stream) {
        tables.load(stream);
        int count = 1 << twiddles.coarseBits();
        stream.launchFor(count, new FillTwiddles(twiddles.coarse(), count, roots));
    }

    public Fr size() {
        return Fr.of(1L << log2Size);
    }

    public void inverse(Timeline timeline, DeviceBuffer values) {
        run(timeline, steps(Kind.CYCLIC_INVERSE, passes.reversed()), values, values, Finish.NONE);
    }

    /** To the values at the odd powers of a root of order 2n. */
    void toCoset(Timeline timeline, DeviceBuffer coefficients, Finish finish) {
        run(timeline, steps(Kind.NEGACYCLIC_FORWARD, passes), coefficients, coefficients, finish);
    }

    void fromCoset(Timeline timeline, DeviceBuffer values) {
        run(timeline, steps(Kind.NEGACYCLIC_INVERSE, passes.reversed()), values, values, Finish.NONE);
    }

    /** From the values of P to {@code w^i P'(w^i) n / 2^32}. The two transforms share their lowest pass. */
    public void slope(Timeline timeline, DeviceBuffer values, DeviceBuffer target, Finish finish) {
        List<Pass> upper = passes.subList(1, passes.size());
        List<Step> steps = new ArrayList<>(steps(Kind.CYCLIC_INVERSE, upper.reversed()));
        steps.add(new Step(Kind.SLOPE, passes.getFirst()));
        steps.addAll(steps(Kind.CYCLIC_FORWARD, upper));
        run(timeline, steps, values, target, finish);
    }

    private static List<Step> steps(Kind kind, List<Pass> order) {
        return order.stream().map(pass -> new Step(kind, pass)).toList();
    }

    private void run(Timeline timeline, List<Step> steps, DeviceBuffer source, DeviceBuffer target, Finish finish) {
        timeline.kernels("ntt", stream -> {
            for (int i = 0; i < steps.size(); i++) {
                Pass pass = steps.get(i).pass();
                stream.launch(
                        1L << (log2Size - pass.stages() - pass.columnBits()),
                        new Transform(
                                steps.get(i).kind(),
                                target,
                                i == 0 ? source : target,
                                i == steps.size() - 1 ? finish : Finish.NONE,
                                pass,
                                twiddles));
            }
        });
    }
}
