package io.sealgrid.kernels.internal.quotient;

import io.sealgrid.kernels.internal.circuit.Rows;
import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.ConstantTables;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.Scalars;
import io.sealgrid.kernels.internal.driver.Timeline;
import io.sealgrid.kernels.internal.msm.ScalarSource;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.r1cs.Side;
import java.util.List;

/**
 * For the file's h: the coefficients of H = (AB - C) / (X^n - 1), with six transforms in two vectors.
 *
 * <p>Write AB = low + X^n high. Then H = high, C = low + high, and N = AB mod (X^n + 1) = low - high. So H = (C - N) / 2,
 * and C needs no forward transform.
 */
public final class CosetQuotient implements Quotient {
    private final Transforms transforms;
    private final Workspace workspace;
    private final ConstantTables tables;
    private final DeviceBuffer scales;

    public CosetQuotient(Transforms transforms, Workspace workspace, Allocator lasting) {
        this.transforms = transforms;
        this.workspace = workspace;
        // Each inverse transform leaves a factor of n, and N has been through three. Plain factors give plain results.
        Fr overN = transforms.size().inverse();
        Fr half = Fr.of(2).inverse();
        tables = new ConstantTables(lasting);
        scales = tables.add(Scalars.pack(List.of(
                overN.times(half).plain(), overN.pow(3).times(half).negate().plain())));
    }

    @Override
    public void load(GpuStream stream) {
        transforms.load(stream);
        tables.load(stream);
    }

    @Override
    public ScalarSource compute(Timeline timeline, Rows rows) {
        DeviceBuffer result = workspace.result();
        boolean parks = workspace.parking().isPresent();
        if (parks) {
            workspace.keep(timeline, a -> onCoset(timeline, rows, Side.A, a, Transforms.Finish.NONE));
            onCoset(timeline, rows, Side.B, result, Transforms.Finish.NONE);
            workspace.withKept(timeline, Transforms.MultiplyVectors::new);
        } else {
            onCoset(timeline, rows, Side.A, result, Transforms.Finish.NONE);
            onCoset(timeline, rows, Side.B, workspace.spares().getFirst(), Transforms.Finish.times(result));
        }
        workspace.keep(timeline, product -> transforms.fromCoset(timeline, product));
        interpolate(timeline, rows, Side.C, result);
        workspace.withKept(timeline, (c, n) -> new Transforms.Combine(c, n, scales));
        return ScalarSource.reversed(result);
    }

    @Override
    public Point corrected(Point sum) {
        return sum;
    }

    private void onCoset(Timeline timeline, Rows rows, Side side, DeviceBuffer values, Transforms.Finish finish) {
        interpolate(timeline, rows, side, values);
        transforms.toCoset(timeline, values, finish);
    }

    private void interpolate(Timeline timeline, Rows rows, Side side, DeviceBuffer values) {
        timeline.kernels("rows", stream -> rows.evaluate(stream, side, values, false));
        transforms.inverse(timeline, values);
    }
}
