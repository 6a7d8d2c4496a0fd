package io.sealgrid.kernels.internal.derive;

import static io.sealgrid.kernels.internal.derive.PointVectors.POINT_BYTES;
import static io.sealgrid.kernels.internal.derive.PointVectors.slice;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.internal.points.PointMath;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.host.MemoryBlock;
import io.sealgrid.proofs.internal.concurrent.Completions;
import io.sealgrid.proofs.internal.derived.DerivedDraft;
import io.sealgrid.proofs.internal.derived.SourceKey;
import io.sealgrid.proofs.internal.derived.Stage;
import io.sealgrid.proofs.internal.keys.RowShift;
import io.sealgrid.proofs.params.Progress;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Side;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;

/**
 * Makes a derived key from the points of its source. With F and G the transforms by w and by 1 / w, neither of which
 * divides, k the index and u the shift:
 *
 * <pre>
 * basis = G(h)
 * l'    = l + transposed(C) G(-k h / n^2) + transposed(B) (G(k F(u basis) / n^3) + slope(u) basis / n)
 * </pre>
 *
 * Each of the three terms is a step. A step starts from the files, and is saved while the next one runs.
 */
public final class Derivation {
    /** A GPU takes half a second to multiply so many. */
    private static final int BATCH = 1 << 23;

    private final SourceKey source;
    private final DerivedDraft draft;
    private final PointMath math;
    private final Progress progress;
    private final int batch;
    private final Circuit circuit;
    private final BitSet shifted = new BitSet();
    private final long size;
    private final Fr root;
    private final Fr overN;

    /** Where transforms run. */
    private final MemorySegment work;

    /** Where a step's result lies until it is saved. Reach it through {@link #result}. */
    private final MemorySegment results;

    private Future<?> saving = CompletableFuture.completedFuture(Stage.EMPTY);
    private String step = "";

    private Derivation(
            SourceKey source, DerivedDraft draft, PointMath math, Progress progress, int batch, MemorySegment memory) {
        this.source = source;
        this.draft = draft;
        this.math = math;
        this.progress = progress;
        this.batch = batch;
        circuit = source.origin().circuit();
        RowShift shift = RowShift.of(circuit);
        circuit.instances().forEach(instance -> shift.rows(instance).forEach(shifted::set));
        size = 1L << circuit.log2Domain();
        root = Fr.rootOfUnity(circuit.log2Domain());
        overN = Fr.of(size).inverse();
        work = slice(memory, 0, size);
        results = memory.asSlice(work.byteSize());
    }

    /** The most host memory that it takes, besides the heap and what the device's back end does. */
    public static long hostBytes(Circuit circuit) {
        return vectorBytes(circuit)
                + DerivationScalars.peakBytes(circuit)
                + Math.min(BATCH, 1L << circuit.log2Domain()) * (POINT_BYTES + Fr.BYTES);
    }

    /**
     * Does the steps that the draft lacks, checks it against the source, and publishes it.
     *
     * @throws DeviceException if the check fails; the draft is then deleted
     */
    public static void run(SourceKey source, DerivedDraft draft, PointMath math, Progress progress) {
        run(
                source,
                draft,
                math,
                progress,
                Math.min(BATCH, 1 << source.origin().circuit().log2Domain()));
    }

    static void run(SourceKey source, DerivedDraft draft, PointMath math, Progress progress, int batch) {
        Circuit circuit = source.origin().circuit();
        try (MemoryBlock memory = MemoryBlock.allocate(vectorBytes(circuit))) {
            new Derivation(source, draft, math, progress, batch, memory.segment()).runSteps();
        }
    }

    private static long vectorBytes(Circuit circuit) {
        long size = 1L << circuit.log2Domain();
        return (size + Math.max(size, circuit.variables())) * POINT_BYTES;
    }

    /** A step is saved even if the next one fails, or is interrupted. */
    private void runSteps() {
        Stage reached = draft.stage();
        int steps = shifted.isEmpty() ? 3 : 4;
        try (DerivationScalars scalars = new DerivationScalars(circuit, shifted);
                ExecutorService background = Executors.newCachedThreadPool()) {
            Future<?> computing = background.submit(scalars::compute);
            try {
                if (reached.isBefore(Stage.BASIS)) {
                    step = "step 1 of " + steps;
                    save(Stage.BASIS, basis(), background);
                }
                if (reached.isBefore(Stage.C_TERMS)) {
                    step = "step 2 of " + steps;
                    save(Stage.C_TERMS, withTermsOfC(), background);
                }
                if (reached.isBefore(Stage.B_TERMS) && !shifted.isEmpty()) {
                    step = "step 3 of " + steps;
                    save(Stage.B_TERMS, withTermsOfB(scalars, computing), background);
                }
                step = "step %d of %d".formatted(steps, steps);
                await(computing, "drawing the check's weights");
                check(scalars);
            } finally {
                computing.cancel(true);
                // After an interrupt, closing would interrupt the save.
                background.shutdown();
                Uninterruptibles.awaitTerminationUninterruptibly(background);
            }
        }
        draft.publish();
    }

    private MemorySegment basis() {
        MemorySegment points = readH(result(size));
        transform(points, root.inverse(), "transforming h");
        return slice(points, 0, circuit.rows());
    }

    private MemorySegment withTermsOfC() {
        scaleByIndex(readH(work), overN.pow(2).negate());
        transform(work, root.inverse(), "transforming h");
        return addColumns(Side.C, readL());
    }

    private MemorySegment withTermsOfB(DerivationScalars scalars, Future<?> computing) {
        readDraft(Section.H, workOfRows());
        PointVectors.keep(work, shifted::get);
        transform(work, root, "transforming the shifted rows");
        scaleByIndex(work, overN.pow(3));
        transform(work, root.inverse(), "transforming them back");
        await(computing, "finding the shift's slope");
        MemorySegment slope = scalars.slopeOfShift();
        MemorySegment basis = readDraft(Section.H, result(circuit.rows()));
        scale(basis, row -> Fr.read(slope, row).times(overN));
        PointVectors.add(workOfRows(), basis);
        return addColumns(Side.B, readDraft(Section.L, result(circuit.variables())));
    }

    /** Reads the draft back, so that it checks what a node will load. */
    private void check(DerivationScalars scalars) {
        Point expected = sum(slice(readH(work), 0, size - 1), scalars.s()).plus(sum(readL(), scalars.w()));
        Point found = sum(readDraft(Section.H, workOfRows()), scalars.rho())
                .plus(sum(readDraft(Section.L, result(circuit.variables())), scalars.w()));
        if (!found.equals(expected)) {
            draft.discard();
            throw new DeviceException(
                    "the key derived for %s does not agree with its source, and was deleted;".formatted(circuit)
                            + " the device or the host's memory may be faulty (sealgrid selftest)");
        }
    }

    /** The last of n points, which h lacks, is the identity. */
    private MemorySegment readH(MemorySegment points) {
        readSource(Section.H, slice(points, 0, size - 1));
        slice(points, size - 1, size).fill((byte) 0);
        return points;
    }

    /** The inputs, which the source's l lacks, get the identity. */
    private MemorySegment readL() {
        MemorySegment points = result(circuit.variables());
        slice(points, 0, circuit.inputs()).fill((byte) 0);
        readSource(Section.L, slice(points, circuit.inputs(), circuit.variables()));
        return points;
    }

    private void readSource(Section section, MemorySegment points) {
        source.read(section, points, begin("reading " + section, points.byteSize()));
    }

    private MemorySegment readDraft(Section section, MemorySegment points) {
        String name = section == Section.H ? "the basis" : "the new l";
        draft.read(section, points, begin("reading " + name, points.byteSize()));
        return points;
    }

    private void transform(MemorySegment points, Fr by, String what) {
        math.transform(points, by, begin(what, size * circuit.log2Domain()));
    }

    private void scaleByIndex(MemorySegment points, Fr factor) {
        scale(points, k -> Fr.of(k).times(factor));
    }

    private void scale(MemorySegment points, IntFunction<Fr> scalar) {
        PointVectors.scale(points, scalar, math, batch, begin("multiplying", PointVectors.size(points)));
    }

    private MemorySegment addColumns(Side side, MemorySegment l) {
        TransposedProduct.add(
                circuit, side, workOfRows(), l, math, batch, begin("adding the columns of " + side, circuit.rows()));
        return l;
    }

    private Point sum(MemorySegment points, MemorySegment weights) {
        LongConsumer done = begin("checking", 1);
        Point sum = math.sum(points, weights);
        done.accept(1);
        return sum;
    }

    private MemorySegment workOfRows() {
        return slice(work, 0, circuit.rows());
    }

    /** Room for so many points, once the previous result is on the disk. */
    private MemorySegment result(long points) {
        await(saving, "saving the previous step");
        return slice(results, 0, points);
    }

    private void save(Stage stage, MemorySegment points, ExecutorService background) {
        saving = background.submit(() -> draft.save(stage, points));
    }

    private void await(Future<?> task, String what) {
        LongConsumer done = task.isDone() ? _ -> {} : begin(what, 1);
        try {
            task.get();
            done.accept(1);
        } catch (ExecutionException failure) {
            Throwables.throwIfUnchecked(Completions.unwrap(failure));
            throw new IllegalStateException(failure);
        } catch (InterruptedException signal) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        }
    }

    private LongConsumer begin(String what, long total) {
        return progress.begin(step + ": " + what, total);
    }
}
