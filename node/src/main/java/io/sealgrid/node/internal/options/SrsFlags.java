package io.sealgrid.node.internal.options;

import io.sealgrid.node.server.SrsBudget;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which SRS a node holds in host memory. */
public final class SrsFlags {
    @Option(
            names = "--srs-memory",
            paramLabel = "SIZE",
            description = "The most host memory for loaded SRS, such as 110GiB. Default: what the host can spare.")
    @Nullable
    public ByteSize memory;

    @Option(
            names = "--keep-loaded",
            paramLabel = "CIRCUIT",
            split = ",",
            parameterConsumer = CircuitList.class,
            completionCandidates = CircuitNames.class,
            description = "Circuits whose SRS is never evicted. That of Winning PoSt never is.")
    List<CircuitId> kept = new ArrayList<>();

    public SrsBudget budget(List<CircuitId> served) {
        for (CircuitId circuit : kept) {
            if (!served.contains(circuit)) {
                throw new InvalidInputException(
                        "--keep-loaded names %s, but the node serves only %s".formatted(circuit, served));
            }
        }
        return new SrsBudget(memory == null ? OptionalLong.empty() : OptionalLong.of(memory.bytes()), Set.copyOf(kept));
    }
}
