package io.sealgrid.node.internal.params;

import io.sealgrid.node.internal.options.CircuitList;
import io.sealgrid.node.internal.options.CircuitNames;
import io.sealgrid.proofs.circuits.CircuitId;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Which parameter files to work on. */
final class FileChoice {
    @Parameters(
            paramLabel = "CIRCUIT",
            split = ",",
            parameterConsumer = CircuitList.class,
            // Names the setting that stands in for these.
            descriptionKey = "circuits",
            completionCandidates = CircuitNames.class,
            description = "Such as porep-32GiB, or 32GiB for all four. Default: the setting 'circuits'.")
    List<CircuitId> circuits = new ArrayList<>();

    @Option(names = "--vk-only", description = "Only the small .vk files, which are all that a client needs.")
    boolean vkOnly;

    @Option(names = "--aggregation", description = "Also the .srs file, for batches and non-interactive sectors.")
    boolean aggregation;

    List<CircuitId> named() {
        return circuits.stream().distinct().toList();
    }
}
