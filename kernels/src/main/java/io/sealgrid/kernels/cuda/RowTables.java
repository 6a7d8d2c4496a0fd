package io.sealgrid.kernels.cuda;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Instance;
import io.sealgrid.proofs.r1cs.Matrix;
import io.sealgrid.proofs.r1cs.Num;
import io.sealgrid.proofs.r1cs.Side;
import io.sealgrid.proofs.r1cs.Template;
import io.sealgrid.proofs.r1cs.Witness;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A circuit's templates and instances, packed for the kernel that evaluates A, B and C. rows.cuh has the layout. */
final class RowTables {
    private static final int THREADS = 256;
    private static final int IMPORTED = 1 << 31;
    private static final int FIELD = 1 << 30;
    private static final int CONSTANT = 1 << 29;
    private static final int INSTANCE_INTS = 7;
    private static final List<Side> SIDES = List.of(Side.A, Side.B, Side.C);

    private final Circuit circuit;

    /** In the order of the kernel's parameters. */
    private final List<MemorySegment> tables;

    RowTables(Circuit circuit) {
        this.circuit = circuit;
        TemplatePacker templates = new TemplatePacker();
        IntStream.Builder blockInstances = IntStream.builder();
        IntStream.Builder instances = IntStream.builder();
        IntStream.Builder imports = IntStream.builder();
        int instanceCount = 0;
        int importCount = 0;
        int nextBlockRow = 0;
        for (Instance instance : circuit.instances()) {
            Template template = instance.template();
            for (; nextBlockRow < instance.firstRow() + template.rows(); nextBlockRow += THREADS) {
                blockInstances.add(instanceCount);
            }
            instances.add(instance.firstRow());
            templates.rowStartsOf(template).forEach(instances::add);
            instances
                    .add(instance.firstVariable())
                    .add(circuit.fields().rank(instance.firstVariable()))
                    .add(importCount);
            for (int slot = 0; slot < template.imports(); slot++) {
                imports.add(
                        template.isField(slot)
                                ? circuit.fields().rank(instance.variable(slot))
                                : instance.variable(slot));
            }
            importCount += template.imports();
            instanceCount++;
        }
        IntStream.range(0, INSTANCE_INTS).forEach(_ -> instances.add(circuit.rows()));
        tables = List.of(
                pack(blockInstances),
                pack(instances),
                pack(imports),
                pack(templates.rowStarts),
                pack(templates.terms),
                Scalars.pack(templates.coefficients));
    }

    OnDevice place(Allocator allocator) {
        return new OnDevice(
                tables.stream().map(table -> allocator.take(table.byteSize())).toList());
    }

    private static MemorySegment pack(IntStream.Builder ints) {
        return MemorySegment.ofArray(ints.build().toArray());
    }

    /** The tables in one GPU's memory. */
    final class OnDevice {
        private final List<DeviceBuffer> buffers;

        private OnDevice(List<DeviceBuffer> buffers) {
            this.buffers = buffers;
        }

        void load(GpuStream stream) {
            for (int i = 0; i < tables.size(); i++) {
                stream.uploadNow(tables.get(i), buffers.get(i));
            }
        }

        /** Fills the whole domain from a witness that is laid out as by {@link Witness#in}. */
        void evaluate(GpuStream stream, Side side, DeviceBuffer witness, DeviceBuffer values) {
            long domain = 1L << circuit.log2Domain();
            LongStream.Builder arguments = LongStream.builder()
                    .add(values.address())
                    .add(domain)
                    .add(circuit.rows())
                    .add(SIDES.indexOf(side));
            buffers.forEach(buffer -> arguments.add(buffer.address()));
            arguments
                    .add(witness.address())
                    .add(witness.from(Witness.bitBytes(circuit)).address());
            stream.launchFor("evaluate_rows", domain, THREADS, arguments.build().toArray());
        }
    }

    private static final class TemplatePacker {
        final IntStream.Builder rowStarts = IntStream.builder();
        final IntStream.Builder terms = IntStream.builder();
        final List<Fr> coefficients = new ArrayList<>();

        private final Map<Template, List<Integer>> packed = new HashMap<>();
        private int rowStartCount;
        private int termCount;

        /** For each side, where the template's rows begin in the table of row starts. */
        List<Integer> rowStartsOf(Template template) {
            return packed.computeIfAbsent(template, _ -> {
                List<Integer> starts = SIDES.stream()
                        .map(side -> add(template, template.matrix(side)))
                        .toList();
                coefficients.addAll(template.coefficients());
                return starts;
            });
        }

        private int add(Template template, Matrix matrix) {
            for (int row = 0; row <= matrix.rows(); row++) {
                rowStarts.add(termCount + matrix.firstTerm(row));
            }
            for (int term = 0; term < matrix.terms(); term++) {
                terms.add(operand(template, matrix.variable(term)))
                        .add(coefficients.size() + matrix.coefficientId(term));
            }
            termCount += matrix.terms();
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
            return template.isField(variable)
                    ? FIELD | template.ownFieldIndex(variable)
                    : variable - template.imports();
        }
    }
}
