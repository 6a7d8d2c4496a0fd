package io.sealgrid.proofs.r1cs;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** One use of a {@link Template}: where its rows and own variables lie in the circuit, and what it imports. */
public final class Instance {
    /** Words for an error message, such as "challenge 7", "the path of the data" and "does not reach comm_d". */
    record Label(String section, String subject, String complaint) {}

    private final Template template;
    private final int firstRow;
    private final int firstVariable;
    private final int firstAdvice;
    private final int[] imports;
    private final Label label;

    Instance(Template template, int firstRow, int firstVariable, int firstAdvice, int[] imports, Label label) {
        this.template = template;
        this.firstRow = firstRow;
        this.firstVariable = firstVariable;
        this.firstAdvice = firstAdvice;
        this.imports = imports;
        this.label = label;
    }

    public Template template() {
        return template;
    }

    public int firstRow() {
        return firstRow;
    }

    /** The circuit's number for the first own variable. The others follow without a gap. */
    public int firstVariable() {
        return firstVariable;
    }

    /** The circuit's number for a variable of the template. */
    public int variable(int templateVariable) {
        return templateVariable < imports.length
                ? imports[templateVariable]
                : firstVariable + templateVariable - imports.length;
    }

    /** Where its share of an {@link Assignment}'s advice begins. */
    public int firstAdvice() {
        return firstAdvice;
    }

    String section() {
        return label.section();
    }

    Instance renumbered(IntUnaryOperator variables) {
        int[] newImports = Arrays.stream(imports).map(variables).toArray();
        return new Instance(template, firstRow, variables.applyAsInt(firstVariable), firstAdvice, newImports, label);
    }

    UnsatisfiedException unsatisfied(int templateRow) {
        int row = firstRow + templateRow;
        String place = label.section().isEmpty() ? "" : label.section() + ": ";
        return new UnsatisfiedException(
                label.section(), place + label.subject() + " " + label.complaint(), row, template.gadget());
    }
}
