package io.sealgrid.proofs.r1cs;

import static java.util.Objects.requireNonNull;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.host.Workers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;

/** Works out a circuit's witness from an assignment. */
public final class WitnessSolver {
    private WitnessSolver() {}

    /** The same as the method below, for an executor with about a thread for each processor. */
    public static void solve(Circuit circuit, Assignment assignment, Witness witness, Executor executor) {
        solve(circuit, assignment, witness, executor, Workers.all().threads());
    }

    /**
     * Fills the witness, running the circuit's sections on the executor. Nothing writes to the witness after this returns
     * or throws.
     *
     * @param threads of the executor, so that the work is cut into even shares
     * @throws UnsatisfiedException for the first row that the assignment breaks
     */
    public static void solve(Circuit circuit, Assignment assignment, Witness witness, Executor executor, int threads) {
        if (assignment.inputs().size() != circuit.inputs() - 1
                || assignment.advice().size() != circuit.advice()) {
            throw new InvalidInputException("%s takes %d public and %d private values, not %d and %d"
                    .formatted(
                            circuit,
                            circuit.inputs() - 1,
                            circuit.advice(),
                            assignment.inputs().size(),
                            assignment.advice().size()));
        }
        witness.bits().fill((byte) 0);
        Fr.ONE.write(witness.fields(), 0);
        for (int i = 1; i < circuit.inputs(); i++) {
            assignment.inputs().get(i - 1).write(witness.fields(), i);
        }

        Map<String, List<Instance>> sections = circuit.instances().stream()
                .collect(Collectors.groupingBy(Instance::section, LinkedHashMap::new, Collectors.toList()));
        Sections.of(requireNonNull(sections.remove(""))).run(assignment.advice(), witness);
        List<CompletableFuture<Void>> tasks = Sections.group(List.copyOf(sections.values()), threads).stream()
                .map(group -> CompletableFuture.runAsync(() -> group.run(assignment.advice(), witness), executor))
                .toList();
        CompletableFuture.allOf(tasks.toArray(CompletableFuture<?>[]::new))
                .exceptionally(_ -> null)
                .join();
        for (CompletableFuture<Void> task : tasks) {
            if (task.isCompletedExceptionally() && task.exceptionNow() instanceof UnsatisfiedException unsatisfied) {
                throw unsatisfied;
            }
            task.join();
        }
    }
}
