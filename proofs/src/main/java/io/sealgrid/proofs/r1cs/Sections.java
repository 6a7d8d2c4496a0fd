package io.sealgrid.proofs.r1cs;

import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.field.LaneSum;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Sections whose witness one thread makes. If there are several, they use the same templates, and run in step. */
record Sections(List<List<Instance>> members) {
    /** A smaller job would be over before the JIT has vectorized anything. */
    static final int MIN_SECTIONS = 256;

    /** Fewer are hardly faster than scalar code. */
    private static final int MIN_LANES = 32;

    /** More are no faster, and take more of a core's cache. */
    private static final int MAX_LANES = 160;

    /** Keeps the order. Each thread gets the same number of groups, but few or unlike sections stay alone. */
    static List<Sections> group(List<List<Instance>> sections, int threads) {
        int groups = threads * Math.ceilDiv(sections.size(), threads * MAX_LANES);
        if (sections.size() < Math.max(MIN_SECTIONS, groups * MIN_LANES)
                || !LaneSum.isFast()
                || !sections.stream().allMatch(section -> alike(section, sections.getFirst()))) {
            return sections.stream().map(Sections::of).toList();
        }
        return IntStream.range(0, groups)
                .mapToObj(i -> new Sections(
                        sections.subList(i * sections.size() / groups, (i + 1) * sections.size() / groups)))
                .toList();
    }

    static Sections of(List<Instance> section) {
        return new Sections(List.of(section));
    }

    /** Throws {@link UnsatisfiedException} for the first broken row. */
    void run(List<Fr> advice, Witness witness) {
        try {
            runInStep(advice, witness);
        } catch (UnsatisfiedException broken) {
            // An earlier section may break further on.
            members.subList(0, members.size() - 1)
                    .forEach(section -> of(section).run(advice, witness));
            throw broken;
        }
    }

    private void runInStep(List<Fr> advice, Witness witness) {
        Map<Template, Consumer<List<Instance>>> runners = new HashMap<>();
        for (int i = 0; i < members.getFirst().size(); i++) {
            List<Instance> instances = new ArrayList<>(members.size());
            for (List<Instance> section : members) {
                instances.add(section.get(i));
            }
            runners.computeIfAbsent(instances.getFirst().template(), template -> runner(template, advice, witness))
                    .accept(instances);
        }
    }

    private Consumer<List<Instance>> runner(Template template, List<Fr> advice, Witness witness) {
        Optional<LaneProgram> program = members.size() > 1 ? template.program().lanes() : Optional.empty();
        if (program.isPresent()) {
            LaneRunner together = new LaneRunner(template, program.get(), members.size());
            return instances -> together.run(instances, witness);
        }
        InstanceRunner alone = new InstanceRunner(template);
        return instances -> instances.forEach(instance -> alone.run(instance, advice, witness));
    }

    private static boolean alike(List<Instance> a, List<Instance> b) {
        return a.size() == b.size()
                && IntStream.range(0, a.size())
                        .allMatch(i -> a.get(i).template().equals(b.get(i).template()));
    }
}
