package io.sealgrid.proofs.r1cs;

import static java.util.Objects.requireNonNull;

import io.sealgrid.proofs.field.Fr;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A compiled {@link Gadget}: rows over variables that each {@link Instance} relocates, and the program that computes
 * them.
 *
 * <p>Its variables are numbered: the constant one, the other imported field elements, the imported bits, and then its
 * own variables, bits and field elements mixed.
 */
public final class Template {
    static final int NOT_A_FIELD = -1;

    private final String gadget;
    private final int imports;
    private final int[] fieldIndexes;
    private final int fieldImports;
    private final int ownFields;
    private final Map<Side, Matrix> matrices;
    private final Optional<Formulas> formulas;
    private final List<Fr> coefficients;
    private final WitnessProgram program;

    Template(
            String gadget,
            int imports,
            int[] fieldIndexes,
            Map<Side, Matrix> matrices,
            Optional<Formulas> formulas,
            List<Fr> coefficients,
            WitnessProgram program) {
        this.gadget = gadget;
        this.imports = imports;
        this.fieldIndexes = fieldIndexes;
        this.matrices = matrices;
        this.formulas = formulas;
        this.coefficients = coefficients;
        this.program = program;
        fieldImports = countFields(fieldIndexes, 0, imports);
        ownFields = countFields(fieldIndexes, imports, fieldIndexes.length);
    }

    public String gadget() {
        return gadget;
    }

    public int rows() {
        return matrix(Side.A).rows();
    }

    /** Imported and own. */
    public int variables() {
        return fieldIndexes.length;
    }

    public int imports() {
        return imports;
    }

    public int ownVariables() {
        return variables() - imports;
    }

    public boolean isField(int variable) {
        return fieldIndexes[variable] != NOT_A_FIELD;
    }

    /** The place of an own field variable among the own field variables. */
    public int ownFieldIndex(int variable) {
        return fieldIndexes[variable] - fieldImports;
    }

    public Matrix matrix(Side side) {
        return requireNonNull(matrices.get(side));
    }

    /** Nothing if some bit is computed from a field variable, so that the bits cannot be made first. */
    public Optional<Formulas> formulas() {
        return formulas;
    }

    /** The distinct coefficients of the rows and the formulas. */
    public List<Fr> coefficients() {
        return coefficients;
    }

    int fieldImports() {
        return fieldImports;
    }

    int ownFields() {
        return ownFields;
    }

    WitnessProgram program() {
        return program;
    }

    private static int countFields(int[] fieldIndexes, int from, int to) {
        return (int) Arrays.stream(fieldIndexes, from, to)
                .filter(index -> index != NOT_A_FIELD)
                .count();
    }
}
