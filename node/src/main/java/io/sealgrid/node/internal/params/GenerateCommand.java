package io.sealgrid.node.internal.params;

import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.setup.TestSetup;
import io.sealgrid.node.internal.options.CircuitNames;
import io.sealgrid.node.internal.options.Count;
import io.sealgrid.node.internal.options.DeviceChoice;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.TestKey;
import io.sealgrid.proofs.internal.snarkpack.InnerProductSrs;
import io.sealgrid.proofs.params.ParameterFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "generate",
        description = "Write test parameter files. Anyone who knows the label can forge their proofs.",
        footer = {"", "Example: sealgrid params generate porep-2KiB --params test-params --insecure-label test"})
public final class GenerateCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(
            paramLabel = "CIRCUIT",
            arity = "0..1",
            completionCandidates = CircuitNames.class,
            description = CircuitNames.DESCRIPTION)
    @Nullable
    CircuitId circuit;

    @Option(names = "--aggregation", description = "Write the .srs file, for batches and non-interactive sectors.")
    boolean aggregation;

    @Option(
            names = "--max-proofs",
            paramLabel = "N",
            description = "The most partition proofs that the .srs can aggregate. Default: 8192, for any batch.")
    Count maxProofs = new Count(InnerProductSrs.MAX_PROOFS);

    // The environment's folder is no default here: it is where the official files are.
    @Option(names = "--params", paramLabel = "DIR", required = true, description = "The folder to write to.")
    Path dir;

    @Option(
            names = "--insecure-label",
            paramLabel = "TEXT",
            required = true,
            description = "The text from which the setup's secrets are derived.")
    String label;

    @Mixin
    DeviceChoice choice = new DeviceChoice();

    public GenerateCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        if (circuit == null && !aggregation) {
            throw new InvalidInputException("name a circuit, such as porep-2KiB, or give --aggregation");
        }
        ParameterFolder folder = new ParameterFolder(dir, true);
        folder.requireAccess();
        if (aggregation) {
            try (ProgressBar bar = context.progressBar()) {
                folder.writeTestAggregationFile(label, maxProofs.value(), bar::update);
            }
            context.print(folder.aggregationFile().toString());
        }
        if (circuit != null) {
            write(circuit, folder);
        }
        return ExitCode.OK;
    }

    private void write(CircuitId circuit, ParameterFolder folder) throws IOException {
        try (Device device = choice.openFirst(context);
                ProgressBar bar = context.progressBar()) {
            TestSetup.write(circuit, TestKey.fromLabel(label), device, folder, bar::update);
        }
        context.print(folder.paramsFile(circuit).toString());
        context.print(folder.vkFile(circuit).toString());
    }
}
