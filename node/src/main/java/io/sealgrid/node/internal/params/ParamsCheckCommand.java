package io.sealgrid.node.internal.params;

import io.sealgrid.node.internal.options.ParamsOptions;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.params.ParameterFolder;
import io.sealgrid.proofs.params.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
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
        List<CircuitId> circuits = named ? choice.named() : present(folder);
        boolean aggregation = choice.aggregation
                || (!named && !choice.vkOnly && Files.exists(folder.aggregationFile(), LinkOption.NOFOLLOW_LINKS));
        if (circuits.isEmpty() && !aggregation) {
            throw new InvalidInputException(params.dir(context) + " has no file under an official name");
        }
        boolean sound = true;
        for (CircuitId circuit : circuits) {
            boolean vkOnly = choice.vkOnly || !(named || folder.hasProvingKey(circuit));
            sound &= vkOnly
                    ? passes(circuit.toString(), " (.vk only)", _ -> folder.verifyingKey(circuit))
                    : passes(circuit.toString(), "", progress -> folder.checkProvingKey(circuit, progress));
        }
        if (aggregation) {
            sound &= passes("aggregation", "", folder::checkAggregationFile);
        }
        return sound ? ExitCode.OK : ExitCode.FAILED;
    }

    private boolean passes(String name, String remark, Consumer<Progress> check) throws IOException {
        try (ProgressBar bar = context.progressBar()) {
            check.accept(bar::update);
            context.print("ok " + name + remark);
            return true;
        } catch (InvalidInputException fault) {
            context.print("FAIL %s: %s".formatted(name, fault.getMessage()));
            return false;
        }
    }

    private static List<CircuitId> present(ParameterFolder folder) {
        return CircuitId.all().stream()
                .filter(circuit -> folder.hasProvingKey(circuit) || folder.hasVerifyingKey(circuit))
                .toList();
    }
}
