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
 * For a derived key's basis: {@code a slope(b) + b slope(a)} in each row, with four transforms. It is zero wherever a and
 * b both are. docs/prover.md has the algebra.
 */
public final class SlopeQuotient implements Quotient {
    private final Transforms transforms;
    private final Workspace workspace;
    private final ConstantTables tables;
    private final DeviceBuffer ones;
    private final Fr correction;

    public SlopeQuotient(Transforms transforms, Workspace workspace, Allocator lasting) {
        this.transforms = transforms;
        this.workspace = workspace;
        tables = new ConstantTables(lasting);
        ones = tables.add(Scalars.pack(List.of(Fr.ONE, Fr.ONE)));
        // The basis is n times too large, the slopes n^2 / 2^32 times, and the Montgomery form 2^256 times.
        correction = transforms.size().pow(3).times(Fr.of(2).pow(256 - 32)).inverse();
    }

    @Override
    public void load(GpuStream stream) {
        transforms.load(stream);
        tables.load(stream);
    }

    @Override
    public ScalarSource compute(Timeline timeline, Rows rows) {
        DeviceBuffer result = workspace.result();
        if (workspace.spares().size() >= 2) {
            DeviceBuffer a = workspace.spares().get(0);
            DeviceBuffer firstTerm = workspace.spares().get(1);
            timeline.kernels("rows", stream -> {
                rows.evaluate(stream, Side.A, a, false);
                rows.evaluate(stream, Side.B, result, false);
            });
            transforms.slope(timeline, a, firstTerm, Transforms.Finish.times(result));
            transforms.slope(timeline, result, result, new Transforms.Finish(a, firstTerm));
        } else {
            workspace.keep(timeline, values -> term(timeline, rows, Side.A, Side.B, values));
            term(timeline, rows, Side.B, Side.A, result);
            workspace.withKept(timeline, (second, first) -> new Transforms.Combine(second, first, ones));
        }
        return ScalarSource.plain(result);
    }

    @Override
    public Point corrected(Point sum) {
        return sum.times(correction);
    }

    /** In a single vector, at the price of evaluating each side twice in all. */
    private void term(Timeline timeline, Rows rows, Side sloped, Side factor, DeviceBuffer values) {
        timeline.kernels("rows", stream -> rows.evaluate(stream, sloped, values, false));
        transforms.slope(timeline, values, values, Transforms.Finish.NONE);
        timeline.kernels("rows", stream -> rows.evaluate(stream, factor, values, true));
    }
}
