package io.sealgrid.kernels.internal.circuit;

import io.sealgrid.kernels.internal.driver.ConstantTables;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.Scalars;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.internal.keys.RowShift;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Instance;
import io.sealgrid.proofs.r1cs.Matrix;
import io.sealgrid.proofs.r1cs.Num;
import io.sealgrid.proofs.r1cs.Side;
import io.sealgrid.proofs.r1cs.Template;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Packs three matrices of each template, and each instance's place in the witness. terms.cuh has the layout. */
final class TermTables {
    /** The size of what {@link #describe} adds. */
    static final int INSTANCE_INTS = 6;

    static final List<Side> SIDES = List.of(Side.A, Side.B, Side.C);

    private static final int IMPORTED = 1 << 31;
    private static final int FIELD = 1 << 30;
    private static final int CONSTANT = 1 << 29;

    /** The tables that every kernel over terms takes. */
    record OnDevice(DeviceBuffer imports, DeviceBuffer rowStarts, DeviceBuffer terms, DeviceBuffer coefficients) {}

    record Packed(MemorySegment imports, MemorySegment rowStarts, MemorySegment terms, MemorySegment coefficients) {
        OnDevice place(ConstantTables tables) {
            return new OnDevice(
                    tables.add(imports), tables.add(rowStarts), tables.add(terms), tables.add(coefficients));
        }
    }

    private final Circuit circuit;
    private final RowShift shift;
    private final BiFunction<Template, Side, Matrix> matrices;
    private final IntStream.Builder imports = IntStream.builder();
    private final IntStream.Builder rowStarts = IntStream.builder();
    private final IntStream.Builder terms = IntStream.builder();
    private final List<Fr> coefficients = new ArrayList<>();
    private final Map<Template, List<Integer>> packed = new HashMap<>();
    private int importCount;
    private int rowStartCount;
    private int termCount;

    /** The shifted rows of A lose their constant. */
    TermTables(Circuit circuit, BiFunction<Template, Side, Matrix> matrices, RowShift shift) {
        this.shift = shift;
        this.circuit = circuit;
        this.matrices = matrices;
    }

    /** Adds where each side's rows begin in the table of row starts, and then the instance's relocation. */
    void describe(Instance instance, IntStream.Builder description) {
        Template template = instance.template();
        packed.computeIfAbsent(template, this::add).forEach(description::add);
        description
                .add(instance.firstVariable())
                .add(circuit.fields().rank(instance.firstVariable()))
                .add(importCount);
        for (int slot = 0; slot < template.imports(); slot++) {
            imports.add(
                    template.isField(slot) ? circuit.fields().rank(instance.variable(slot)) : instance.variable(slot));
        }
        importCount += template.imports();
    }

    /** Ends the packing. */
    Packed finish() {
        return new Packed(pack(imports), pack(rowStarts), pack(terms), Scalars.pack(coefficients));
    }

    private List<Integer> add(Template template) {
        List<Integer> starts = SIDES.stream().map(side -> add(template, side)).toList();
        coefficients.addAll(template.coefficients());
        return starts;
    }

    private int add(Template template, Side side) {
        Matrix matrix = matrices.apply(template, side);
        for (int row = 0; row < matrix.rows(); row++) {
            rowStarts.add(termCount);
            boolean shifted = side == Side.A && shift.shifts(template, row);
            for (int term = matrix.firstTerm(row); term < matrix.firstTerm(row + 1); term++) {
                int operand = operand(template, matrix.variable(term));
                if (!shifted || operand != CONSTANT) {
                    terms.add(operand).add(coefficients.size() + matrix.coefficientId(term));
                    termCount++;
                }
            }
        }
        rowStarts.add(termCount);
        int first = rowStartCount;
        rowStartCount += matrix.rows() + 1;
        return first;
    }

    private static int operand(Template template, int variable) {
        if (variable == Num.ONE.variable()) {
            return CONSTANT;
        }
        if (variable < template.imports()) {
            return IMPORTED | (template.isField(variable) ? FIELD : 0) | variable;
        }
        return template.isField(variable) ? FIELD | template.ownFieldIndex(variable) : variable - template.imports();
    }

    static MemorySegment pack(IntStream.Builder ints) {
        return MemorySegment.ofArray(ints.build().toArray());
    }
}
