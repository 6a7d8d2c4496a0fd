package io.sealgrid.node.internal.params;

import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.setup.TestSetup;
import io.sealgrid.node.internal.options.CircuitNames;
import io.sealgrid.node.internal.options.DeviceChoice;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.TestKey;
import io.sealgrid.proofs.params.ParameterFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "generate",
        description = "Write test .params and .vk files. Anyone who knows the label can forge their proofs.",
        footer = {"", "Example: sealgrid params generate porep-2KiB --params test-params --insecure-label test"})
public final class GenerateCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(
            paramLabel = "CIRCUIT",
            completionCandidates = CircuitNames.class,
            description = CircuitNames.DESCRIPTION)
    CircuitId circuit;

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
        ParameterFolder folder = new ParameterFolder(dir, true);
        List<Device> devices = choice.open(context);
        try (ProgressBar bar = context.progressBar()) {
            TestSetup.write(circuit, TestKey.fromLabel(label), devices.getFirst(), folder, bar::update);
        } finally {
            devices.forEach(Device::close);
        }
        context.print(folder.paramsFile(circuit).toString());
        context.print(folder.vkFile(circuit).toString());
        return ExitCode.OK;
    }
}
