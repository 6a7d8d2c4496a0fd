package io.sealgrid.node.internal.params;

import io.sealgrid.node.internal.options.FolderOption;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.params.Fetcher;
import io.sealgrid.proofs.params.Gateway;
import io.sealgrid.proofs.params.ParameterFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "fetch",
        description = "Download the official files of some circuits. Run it again to resume.",
        footer = {"", "Example: sealgrid params fetch porep-32GiB --params /var/tmp/filecoin-proof-parameters"})
public final class ParamsFetchCommand implements Callable<Integer> {
    private static final String VARIABLE = "IPFS_GATEWAY";

    private final Context context;

    @Mixin
    FileChoice choice = new FileChoice();

    @Mixin
    FolderOption params = new FolderOption();

    @Option(
            names = "--ipfs-gateway",
            paramLabel = "URL",
            split = ",\\s*(?=https?://)",
            splitSynopsisLabel = ",",
            description = "What comes before a CID; several are tried in order. Default: the variable " + VARIABLE
                    + ", or else the two that Lotus uses.")
    List<String> urls = new ArrayList<>();

    public ParamsFetchCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (choice.named().isEmpty() && !choice.vkOnly && !choice.aggregation) {
            throw new InvalidInputException(
                    "name the circuits to fetch, such as porep-32GiB, or a size for all four, or give --vk-only or --aggregation");
        }
        List<CircuitId> circuits = choice.named().isEmpty() && choice.vkOnly ? CircuitId.all() : choice.named();
        Path dir = params.dir(context);
        ParameterFolder folder = new ParameterFolder(dir, false);
        try (ProgressBar bar = context.progressBar()) {
            Fetcher fetcher = new Fetcher(dir, gateways(), bar::update);
            // The small files come first, so that a wrong gateway shows at once.
            for (CircuitId circuit : circuits) {
                report(fetcher.verifyingKey(circuit), folder.vkFile(circuit));
            }
            if (choice.aggregation) {
                report(fetcher.aggregationFile(), folder.aggregationFile());
            }
            for (CircuitId circuit : choice.vkOnly ? List.<CircuitId>of() : circuits) {
                report(fetcher.provingKey(circuit), folder.paramsFile(circuit));
            }
        }
        return ExitCode.OK;
    }

    /** What the user names replaces the defaults. */
    public List<Gateway> gateways() {
        String inherited = context.environment().getOrDefault(VARIABLE, "");
        List<String> chosen = !urls.isEmpty() ? urls : inherited.isEmpty() ? Gateway.DEFAULTS : List.of(inherited);
        return chosen.stream()
                .map(url -> new Gateway(url, context.environment()))
                .toList();
    }

    private void report(Fetcher.Outcome outcome, Path file) throws IOException {
        context.print(outcome.name().toLowerCase(Locale.ROOT) + " " + file);
    }
}
