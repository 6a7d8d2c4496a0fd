package io.sealgrid.node.internal.inspect;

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
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "circuit",
        description = "Print a circuit's counts, fingerprints and parameter file as JSON.",
        footer = {"", "Example: sealgrid circuit porep-32GiB"})
public final class CircuitCommand implements Callable<Integer> {
    private record Counts(
            long aPoints,
            long aux,
            long bPoints,
            String circuit,
            long constraints,
            long domain,
            List<String> fingerprints,
            long inputs,
            List<Long> nonzeros,
            long paramsBytes,
            String paramsFile) {}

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
        context.print(Json.pretty(new Counts(
                shape.aPoints(),
                shape.aux(),
                shape.bPoints(),
                circuit.toString(),
                shape.constraints(),
                shape.domain(),
                shape.fingerprints().stream().map(Fr::toString).toList(),
                shape.inputs(),
                shape.nonzeros(),
                ParameterFolder.paramsBytes(circuit.compile()),
                OfficialFiles.of(circuit).params().name())));
        return ExitCode.OK;
    }
}
