package io.sealgrid.node.internal.host;

import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.params.ParameterFolder;
import java.nio.file.Path;
import java.util.List;

/** Which circuits a command takes from a parameter folder. */
final class CircuitChoice {
    private CircuitChoice() {}

    /** Those that are named, or else all that have a {@code .params} file; at least one. */
    static List<CircuitId> among(List<CircuitId> named, ParameterFolder folder, Path dir) {
        List<CircuitId> chosen = named.isEmpty()
                ? CircuitId.all().stream().filter(folder::hasProvingKey).toList()
                : named.stream().distinct().toList();
        if (chosen.isEmpty()) {
            throw new InvalidInputException(
                    "%s has no .params file under the official name of a circuit".formatted(dir));
        }
        return chosen;
    }
}
