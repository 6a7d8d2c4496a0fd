package io.sealgrid.proofs.r1cs;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;

/**
 * Strings gadgets together into a {@link Circuit}. Each gadget is compiled once, however often it is called.
 *
 * <p>Inputs come before auxiliary variables in the circuit, but their number is known only at the end. Until then input
 * {@code i} is {@code -i}, and auxiliary variable {@code j} is {@code j + 1}.
 */
public final class CircuitBuilder {
    private record Call(Gadget gadget, Wires arguments) {}

    private record Compiled(Template template, Wires results) {}

    /** The row {@code input * 0 = 0} that Groth16 adds for each input, to keep their polynomials independent. */
    private record InputRow() implements Gadget {
        @Override
        public Wires define(TemplateBuilder template, Wires arguments) {
            template.enforce(Sum.of(arguments.num(0)), new Sum(), new Sum());
            return Wires.NONE;
        }
    }

    private static final String SHARED = "";

    private final Map<Call, Compiled> compiled = new HashMap<>();
    private final List<Instance> instances = new ArrayList<>();

    /** The first variable of each finished section, and the first after it. */
    private final NavigableMap<Integer, Integer> finishedSections = new TreeMap<>();

    private String section = SHARED;
    private String subject = "the statement";
    private int sectionStart = Integer.MAX_VALUE;
    private int inputs = 1;
    private int nextVariable = 1;
    private int rows;
    private int advice;

    /** The next public input. Its value is given, so some row should tie it to the rest. */
    public Num input() {
        return new Num(-inputs++);
    }

    /** Says what the next calls are about, for error messages: "the path of the data". */
    public void about(String newSubject) {
        subject = newSubject;
    }

    /** Runs calls whose results nothing outside them uses. The witnesses of sections are made in parallel. */
    public void section(String name, Runnable body) {
        checkState(section.equals(SHARED) && !name.equals(SHARED), "sections have names and do not nest");
        section = name;
        sectionStart = nextVariable;
        body.run();
        finishedSections.put(sectionStart, nextVariable);
        section = SHARED;
        sectionStart = Integer.MAX_VALUE;
    }

    public Wires call(Gadget gadget, Wires arguments) {
        return call(gadget, arguments, "breaks a constraint");
    }

    /** Calls a gadget that bad input can fail; the complaint follows the subject: "does not reach comm_d". */
    public Wires call(Gadget gadget, Wires arguments, String complaint) {
        Map<Integer, Integer> slots = new LinkedHashMap<>();
        IntUnaryOperator slotOf = variable -> slots.computeIfAbsent(variable, _ -> slots.size());
        slots.put(Num.ONE.variable(), 0);
        arguments.nums().forEach(num -> slots.putIfAbsent(num.variable(), slots.size()));
        int fieldImports = slots.size();
        Compiled target = compiled.computeIfAbsent(new Call(gadget, arguments.renumbered(slotOf)), call -> {
            TemplateBuilder builder = new TemplateBuilder(fieldImports, slots.size() - fieldImports);
            Wires results = gadget.define(builder, call.arguments());
            return new Compiled(builder.build(gadget.toString()), results);
        });

        int[] imports = slots.keySet().stream().mapToInt(this::visible).toArray();
        Template template = target.template();
        Instance instance = new Instance(
                template, rows, nextVariable, advice, imports, new Instance.Label(section, subject, complaint));
        instances.add(instance);
        rows = Math.addExact(rows, template.rows());
        nextVariable = Math.addExact(nextVariable, template.ownVariables());
        advice += template.program().advice();
        return target.results().renumbered(instance::variable);
    }

    public Circuit build(String name) {
        about("a public input");
        for (int i = 0; i < inputs; i++) {
            call(new InputRow(), Wires.of(new Num(-i)));
        }
        IntUnaryOperator finalNumber = variable -> variable <= 0 ? -variable : inputs + variable - 1;
        List<Instance> placed = instances.stream()
                .map(instance -> instance.renumbered(finalNumber))
                .toList();
        return new Circuit(name, placed, rows, inputs, nextVariable - 1, advice);
    }

    private int visible(int variable) {
        if (variable < sectionStart) {
            Map.Entry<Integer, Integer> owner = finishedSections.floorEntry(variable);
            checkArgument(owner == null || variable >= owner.getValue(), "a variable is used outside its section");
        }
        return variable;
    }
}
