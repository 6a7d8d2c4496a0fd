package io.sealgrid.node.internal.params;

import io.sealgrid.node.internal.options.ParamsOptions;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.params.ParameterFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "check",
        description = {
            "Check that parameter files are whole, fit their circuit and have the official digest.",
            "Without circuits, it checks whatever the folder holds."
        },
        footer = {"", "Example: sealgrid params check porep-32GiB --params /var/tmp/filecoin-proof-parameters"})
public final class ParamsCheckCommand implements Callable<Integer> {
    private final Context context;

    @Mixin
    FileChoice choice = new FileChoice();

    @Mixin
    ParamsOptions params = new ParamsOptions();

    public ParamsCheckCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        ParameterFolder folder = params.folder(context);
        boolean named = !choice.named().isEmpty();
        int status = ExitCode.OK;
        for (CircuitId circuit : named ? choice.named() : present(folder)) {
            boolean vkOnly = choice.vkOnly || !(named || folder.hasProvingKey(circuit));
            try (ProgressBar bar = context.progressBar()) {
                if (vkOnly) {
                    folder.verifyingKey(circuit);
                } else {
                    folder.checkProvingKey(circuit, bar::update);
                }
                context.print("ok " + circuit + (vkOnly ? " (.vk only)" : ""));
            } catch (InvalidInputException fault) {
                context.print("FAIL %s: %s".formatted(circuit, fault.getMessage()));
                status = ExitCode.FAILED;
            }
        }
        return status;
    }

    private List<CircuitId> present(ParameterFolder folder) {
        List<CircuitId> present = CircuitId.all().stream()
                .filter(circuit -> folder.hasProvingKey(circuit) || Files.exists(folder.vkFile(circuit)))
                .toList();
        if (present.isEmpty()) {
            throw new InvalidInputException(params.dir(context) + " has no file under an official name");
        }
        return present;
    }
}
