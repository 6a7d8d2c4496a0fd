package io.sealgrid.proofs.internal.keys;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Instance;
import io.sealgrid.proofs.r1cs.Matrix;
import io.sealgrid.proofs.r1cs.Num;
import io.sealgrid.proofs.r1cs.Side;
import io.sealgrid.proofs.r1cs.Template;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The vector u that a derived key subtracts from the values of A: 1 in the rows {@code (1 - x) x = 0}, and else 0. Such
 * a row then has A = B = 0 whenever its bit is 0, and costs the MSM nothing.
 */
public final class RowShift {
    /** A shift doubles the work of deriving, so a circuit with a smaller share of such rows, as PoSt, gets none. */
    private static final int ROWS_PER_SHIFTED_ROW = 16;

    private static final int CONSTANT = Num.ONE.variable();

    private final Map<Template, BitSet> byTemplate;
    private final long count;

    private RowShift(Map<Template, BitSet> byTemplate, long count) {
        this.byTemplate = byTemplate;
        this.count = count;
    }

    public static RowShift of(Circuit circuit) {
        Map<Template, BitSet> byTemplate = new HashMap<>();
        long count = 0;
        for (Instance instance : circuit.instances()) {
            count += byTemplate
                    .computeIfAbsent(instance.template(), RowShift::booleanRows)
                    .cardinality();
        }
        return count * ROWS_PER_SHIFTED_ROW >= circuit.rows() ? new RowShift(byTemplate, count) : none();
    }

    public static RowShift none() {
        return new RowShift(Map.of(), 0);
    }

    /** The number of shifted rows in the circuit. */
    public long count() {
        return count;
    }

    public boolean shifts(Template template, int templateRow) {
        BitSet rows = byTemplate.get(template);
        return rows != null && rows.get(templateRow);
    }

    /** The shifted rows of an instance, in the circuit's numbering. */
    public IntStream rows(Instance instance) {
        return byTemplate.getOrDefault(instance.template(), new BitSet()).stream()
                .map(row -> instance.firstRow() + row);
    }

    private static BitSet booleanRows(Template template) {
        BitSet rows = new BitSet();
        for (int row = 0; row < template.rows(); row++) {
            Matrix b = template.matrix(Side.B);
            if (b.firstTerm(row + 1) - b.firstTerm(row) == 1) {
                int x = b.variable(b.firstTerm(row));
                rows.set(
                        row,
                        x != CONSTANT
                                && terms(template, Side.B, row).equals(Map.of(x, Fr.ONE))
                                && terms(template, Side.A, row).equals(Map.of(CONSTANT, Fr.ONE, x, Fr.ONE.negate())));
            }
        }
        return rows;
    }

    private static Map<Integer, Fr> terms(Template template, Side side, int row) {
        Matrix matrix = template.matrix(side);
        Map<Integer, Fr> terms = new HashMap<>();
        for (int term = matrix.firstTerm(row); term < matrix.firstTerm(row + 1); term++) {
            terms.merge(matrix.variable(term), template.coefficients().get(matrix.coefficientId(term)), Fr::plus);
        }
        return terms;
    }
}
