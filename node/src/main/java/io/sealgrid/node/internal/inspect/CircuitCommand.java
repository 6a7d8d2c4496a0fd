package io.sealgrid.node.internal.inspect;

import com.google.common.collect.ImmutableSortedMap;
import io.sealgrid.node.internal.options.CircuitNames;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.output.Json;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.params.OfficialFiles;
import io.sealgrid.proofs.params.ParameterFolder;
import io.sealgrid.proofs.r1cs.CircuitShape;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "circuit",
        description = "Print a circuit's counts, fingerprints and parameter file as JSON.",
        footer = {"", "Example: sealgrid circuit porep-32GiB"})
public final class CircuitCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(
            paramLabel = "CIRCUIT",
            completionCandidates = CircuitNames.class,
            description = CircuitNames.DESCRIPTION)
    CircuitId circuit;

    public CircuitCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        CircuitShape shape = CircuitShape.of(circuit.compile());
        context.print(Json.pretty(ImmutableSortedMap.<String, Object>naturalOrder()
                .put("circuit", circuit.toString())
                .put("constraints", shape.constraints())
                .put("inputs", shape.inputs())
                .put("aux", shape.aux())
                .put("domain", shape.domain())
                .put("a_points", shape.aPoints())
                .put("b_points", shape.bPoints())
                .put("nonzeros", shape.nonzeros())
                .put(
                        "fingerprints",
                        shape.fingerprints().stream().map(Fr::toString).toList())
                .put("params_file", OfficialFiles.of(circuit).params().name())
                .put("params_bytes", ParameterFolder.paramsBytes(circuit.compile()))
                .buildOrThrow()));
        return ExitCode.OK;
    }
}
