package io.sealgrid.kernels.internal.derive;

import static com.google.common.base.Preconditions.checkArgument;
import static io.sealgrid.proofs.curve.Group.G1;
import static java.util.Objects.requireNonNull;

import io.sealgrid.kernels.internal.affine.RawMemory;
import io.sealgrid.kernels.internal.affine.ScatterAdder;
import io.sealgrid.kernels.internal.points.PointMath;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.host.MemoryBlock;
import io.sealgrid.proofs.host.Workers;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Instance;
import io.sealgrid.proofs.r1cs.Side;
import io.sealgrid.proofs.r1cs.Template;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/**
 * Adds to each variable's point its column of a matrix, weighted by the points of the rows. The device multiplies the
 * scaled terms of many instances at once, and the CPU then adds.
 */
final class TransposedProduct {
    private static final long POINT_BYTES = G1.affineBytes();
    private static final int CONSTANT = 0;
    private static final int TASKS_A_THREAD = 16;

    /** An instance, and where its scaled terms lie in their batch. */
    private record Part(Instance instance, ColumnLists columns, long firstProduct) {}

    private final MemorySegment rowPoints;
    private final MemorySegment sums;
    private final MemorySegment products;
    private final MemorySegment scalars;
    private final Workers workers = Workers.all();

    private TransposedProduct(
            MemorySegment rowPoints, MemorySegment sums, MemorySegment products, MemorySegment scalars) {
        this.rowPoints = rowPoints;
        this.sums = sums;
        this.products = products;
        this.scalars = scalars;
    }

    /**
     * @param batch about the most points to multiply in one call
     * @param rowsDone adds up to the circuit's rows
     */
    static void add(
            Circuit circuit,
            Side side,
            MemorySegment rowPoints,
            MemorySegment sums,
            PointMath math,
            int batch,
            LongConsumer rowsDone) {
        checkArgument(RawMemory.elements(rowPoints, G1.affineBytes()) == circuit.rows(), "each row needs a point");
        checkArgument(RawMemory.elements(sums, G1.affineBytes()) == circuit.variables(), "each variable needs a sum");
        Map<Template, ColumnLists> lists = new HashMap<>();
        circuit.instances()
                .forEach(instance ->
                        lists.computeIfAbsent(instance.template(), template -> new ColumnLists(template, side)));
        long capacity =
                lists.values().stream().mapToInt(ColumnLists::scaledTerms).reduce(batch, Math::max);
        try (MemoryBlock products = MemoryBlock.allocate(capacity * POINT_BYTES);
                MemoryBlock scalars = MemoryBlock.allocate(capacity * Fr.BYTES)) {
            TransposedProduct product = new TransposedProduct(rowPoints, sums, products.segment(), scalars.segment());
            List<Part> parts = new ArrayList<>();
            long scaled = 0;
            for (Instance instance : circuit.instances()) {
                ColumnLists columns = requireNonNull(lists.get(instance.template()));
                if (scaled + columns.scaledTerms() > capacity) {
                    product.addBatch(parts, scaled, math, rowsDone);
                    parts.clear();
                    scaled = 0;
                }
                parts.add(new Part(instance, columns, scaled));
                scaled += columns.scaledTerms();
            }
            product.addBatch(parts, scaled, math, rowsDone);
        }
    }

    private void addBatch(List<Part> parts, long scaled, PointMath math, LongConsumer rowsDone) {
        long step = Math.ceilDiv(parts.size(), TASKS_A_THREAD * workers.threads());
        if (scaled > 0) {
            workers.forRanges(
                    parts.size(),
                    step,
                    (from, to) -> parts.subList((int) from, (int) to).forEach(this::gatherScaled));
            math.multiply(products.asSlice(0, scaled * POINT_BYTES), scalars.asSlice(0, scaled * Fr.BYTES));
        }
        workers.forRanges(parts.size(), step, (from, to) -> addOwnColumns(parts.subList((int) from, (int) to)));
        workers.forRanges(workers.threads(), 1, (share, _) -> addImportedColumns(parts, share));
        rowsDone.accept(parts.stream()
                .mapToLong(part -> part.instance().template().rows())
                .sum());
    }

    private void gatherScaled(Part part) {
        part.columns()
                .gatherScaled(
                        rowPoints.asSlice(part.instance().firstRow() * POINT_BYTES),
                        products.asSlice(part.firstProduct() * POINT_BYTES),
                        scalars.asSlice(part.firstProduct() * Fr.BYTES));
    }

    /** The constant's column is too long for one thread, so each task sums its own share of it. */
    private void addOwnColumns(List<Part> parts) {
        try (Arena arena = Arena.ofConfined();
                ScatterAdder adder = new ScatterAdder()) {
            MemorySegment constant = arena.allocate(POINT_BYTES, Long.BYTES);
            for (Part part : parts) {
                Template template = part.instance().template();
                addColumn(part, CONSTANT, constant.address(), adder);
                for (int variable = template.imports(); variable < template.variables(); variable++) {
                    addColumn(part, variable, sumOf(part.instance().variable(variable)), adder);
                }
            }
            adder.flush();
            synchronized (this) {
                adder.add(sumOf(CONSTANT), constant.address(), 1);
                adder.flush();
            }
        }
    }

    /** Many instances may import a variable, so here the threads share out the variables. */
    private void addImportedColumns(List<Part> parts, long share) {
        int shares = workers.threads();
        try (ScatterAdder adder = new ScatterAdder()) {
            for (Part part : parts) {
                for (int slot = CONSTANT + 1; slot < part.instance().template().imports(); slot++) {
                    int variable = part.instance().variable(slot);
                    if (variable % shares == share) {
                        addColumn(part, slot, sumOf(variable), adder);
                    }
                }
            }
            adder.flush();
        }
    }

    private void addColumn(Part part, int templateVariable, long sum, ScatterAdder adder) {
        part.columns()
                .addColumn(
                        templateVariable,
                        sum,
                        rowPoints.address() + part.instance().firstRow() * POINT_BYTES,
                        products.address() + part.firstProduct() * POINT_BYTES,
                        adder);
    }

    private long sumOf(int variable) {
        return sums.address() + variable * POINT_BYTES;
    }
}
