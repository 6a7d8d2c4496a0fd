package io.sealgrid.kernels.internal.circuit;

import io.sealgrid.proofs.internal.keys.RowShift;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Formulas;
import io.sealgrid.proofs.r1cs.Instance;
import io.sealgrid.proofs.r1cs.Template;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A circuit's {@link Formulas}, packed for the kernel that runs them. formulas.cuh has the layout.
 *
 * @param waveSizes how many tasks each launch runs; a task reads only what earlier launches have written
 */
public record FormulaTables(
        MemorySegment tasks, MemorySegment steps, TermTables.Packed terms, List<Integer> waveSizes) {
    private static final int KEEP = -1;
    private static final int REQUIRE_ZERO = -2;
    private static final int END = -3;

    public static FormulaTables of(Circuit circuit) {
        TermTables terms =
                new TermTables(circuit, (template, side) -> formulas(template).sum(side), RowShift.none());
        List<Integer> steps = new ArrayList<>();
        Map<Template, Integer> firstSteps = new HashMap<>();
        IntStream.Builder tasks = IntStream.builder();
        List<Integer> waveSizes = new ArrayList<>();
        for (int[] wave : waves(circuit.instances())) {
            for (int index : wave) {
                Instance instance = circuit.instances().get(index);
                int firstStep = firstSteps.computeIfAbsent(instance.template(), template -> add(template, steps));
                terms.describe(instance, tasks.add(index).add(firstStep).add(instance.firstAdvice()));
            }
            waveSizes.add(wave.length);
        }
        IntStream.Builder codes = IntStream.builder();
        steps.forEach(codes::add);
        return new FormulaTables(
                TermTables.pack(tasks), TermTables.pack(codes), terms.finish(), List.copyOf(waveSizes));
    }

    /** The indexes of the instances that have work, each in the first wave after those whose fields it imports. */
    private static List<int[]> waves(List<Instance> instances) {
        int[] firstVariables =
                instances.stream().mapToInt(Instance::firstVariable).toArray();
        int[] waveOf = new int[instances.size()];
        List<IntStream.Builder> waves = new ArrayList<>();
        for (int i = 0; i < waveOf.length; i++) {
            Instance instance = instances.get(i);
            Template template = instance.template();
            if (formulas(template).steps().isEmpty()) {
                continue;
            }
            for (int slot = 0; slot < template.imports(); slot++) {
                int owner = template.isField(slot) ? owner(instance.variable(slot), firstVariables) : -1;
                if (owner >= 0) {
                    waveOf[i] = Math.max(waveOf[i], waveOf[owner] + 1);
                }
            }
            if (waveOf[i] == waves.size()) {
                waves.add(IntStream.builder());
            }
            waves.get(waveOf[i]).add(i);
        }
        return waves.stream().map(wave -> wave.build().toArray()).toList();
    }

    /** The last instance that begins at or before a variable, since those before it may be empty; -1 for an input. */
    private static int owner(int variable, int[] firstVariables) {
        int low = 0;
        int high = firstVariables.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (firstVariables[middle] <= variable) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low - 1;
    }

    /** Returns where the template's steps begin. */
    private static int add(Template template, List<Integer> steps) {
        int first = steps.size();
        for (Formulas.Step step : formulas(template).steps()) {
            steps.add(
                    switch (step) {
                        case Formulas.Keep() -> KEEP;
                        case Formulas.KeepAdvice(int position) -> position;
                        case Formulas.RequireZero() -> REQUIRE_ZERO;
                    });
        }
        steps.add(END);
        return first;
    }

    private static Formulas formulas(Template template) {
        return template.formulas().orElseThrow();
    }
}
