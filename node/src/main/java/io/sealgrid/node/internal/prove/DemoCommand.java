package io.sealgrid.node.internal.prove;

import com.google.common.io.Resources;
import io.sealgrid.client.Priority;
import io.sealgrid.client.ProofClient;
import io.sealgrid.client.SectorProof;
import io.sealgrid.client.SubmitOptions;
import io.sealgrid.kernels.setup.TestSetup;
import io.sealgrid.node.internal.admin.ConsoleCommand;
import io.sealgrid.node.internal.demo.DemoFarm;
import io.sealgrid.node.internal.demo.DemoFeed;
import io.sealgrid.node.internal.farm.EmbeddedGrid;
import io.sealgrid.node.internal.farm.KeySources;
import io.sealgrid.node.internal.options.HttpAddress;
import io.sealgrid.node.internal.options.ProverFlags;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.node.server.NodePlan.KeySource;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.input.SectorReader;
import io.sealgrid.proofs.params.ParameterFolder;
import io.sealgrid.proofs.porep.Sector;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = {
            "Prove and verify a bundled 2 KiB sector on an embedded grid.",
            "The first run makes 1.1 GB of test parameters, and keeps them in the user's cache folder."
        },
        footer = {"", "Example: sealgrid demo --devices cpu"})
public final class DemoCommand implements Callable<Integer> {
    /** Random data, sealed by Filecoin's own libraries for miner 1000. */
    private static final String JOB = "/io/sealgrid/node/cli/sealed-2KiB.json.xz";

    private final Context context;

    @Mixin
    ProverFlags prover = new ProverFlags();

    @Option(
            names = "--farm",
            description = "Start two nodes on the CPU and the console, and feed them jobs until stopped.")
    boolean farm;

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Where the console of --farm is. Default: " + ConsoleCommand.DEFAULT_ADDRESS + ".")
    @Nullable
    HttpAddress listen;

    public DemoCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException, IOException {
        if (listen != null && !farm) {
            throw new InvalidInputException("--listen needs --farm");
        }
        Sector sector;
        try (InputStream in = Resources.getResource(DemoCommand.class, JOB).openStream()) {
            sector = SectorReader.read(in);
        }
        Path dir = cacheFolder(context.environment());
        context.err().println("the demo's test parameters are kept in " + dir);
        if (farm) {
            try (ProgressBar bar = context.progressBar()) {
                KeySource keys = keys(new ParameterFolder(dir, true), bar);
                new DemoFarm(context, dir, dir.resolveSibling("demo-state"), keys, DemoFeed.around(sector))
                        .run((listen == null ? HttpAddress.parse(ConsoleCommand.DEFAULT_ADDRESS) : listen).value());
            }
            return ExitCode.OK;
        }
        try (ProgressBar bar = context.progressBar();
                EmbeddedGrid grid = EmbeddedGrid.start(
                        context,
                        EmbeddedGrid.BUNDLED,
                        prover,
                        List.of(sector.circuit()),
                        keys(new ParameterFolder(dir, true), bar),
                        ProofClient.builder(dir).testParams(true))) {
            Results results = Results.inOrder(context, SectorProof::hex);
            Proving.run(
                    context,
                    grid.client(),
                    List.of(ListedJob.of(Path.of(sector.toString()), sector)),
                    SubmitOptions.defaults(),
                    Priority.NORMAL,
                    1,
                    results);
            return results.finish(1);
        }
    }

    /** As the XDG Base Directory Specification has it, a relative path counts as none. */
    public static Path cacheFolder(Map<String, String> environment) {
        Path cache = Path.of(environment.getOrDefault("XDG_CACHE_HOME", ""));
        if (!cache.isAbsolute()) {
            cache = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), ".cache");
        }
        return cache.resolve("sealgrid", "demo-params");
    }

    private KeySource keys(ParameterFolder folder, ProgressBar bar) {
        return (circuit, devices) -> {
            if (!folder.hasProvingKey(circuit) || !Files.exists(folder.vkFile(circuit))) {
                TestSetup.write(circuit, KeySources.TEST_KEY, devices.getFirst(), folder, bar::update);
            }
            return KeySources.files(folder, context, bar).load(circuit, devices);
        };
    }
}
