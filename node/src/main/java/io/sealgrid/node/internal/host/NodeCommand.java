package io.sealgrid.node.internal.host;

import com.google.common.net.HostAndPort;
import io.sealgrid.client.cluster.ClusterSettings;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.client.security.Credentials;
import io.sealgrid.client.security.Security;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.internal.farm.KeySources;
import io.sealgrid.node.internal.options.CircuitList;
import io.sealgrid.node.internal.options.CircuitNames;
import io.sealgrid.node.internal.options.ClusterOptions;
import io.sealgrid.node.internal.options.Count;
import io.sealgrid.node.internal.options.DerivedOption;
import io.sealgrid.node.internal.options.HttpAddress;
import io.sealgrid.node.internal.options.ParamsOptions;
import io.sealgrid.node.internal.options.ProverFlags;
import io.sealgrid.node.internal.options.SrsFlags;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.internal.srs.StallGuard;
import io.sealgrid.node.internal.state.StateFolder;
import io.sealgrid.node.monitoring.HttpEndpoint;
import io.sealgrid.node.monitoring.Monitor;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.node.server.Node;
import io.sealgrid.node.server.NodePlan;
import io.sealgrid.node.server.SrsBudget;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.params.ParameterFolder;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "node",
        description = "Serve this host's devices to a farm until stopped. Logs 'ready' once it takes work.",
        footer = {"", "Example: sealgrid node --params /var/tmp/filecoin-proof-parameters --circuits porep-32GiB"})
public final class NodeCommand implements Callable<Integer> {
    private static final Logger LOG = LoggerFactory.getLogger(NodeCommand.class);

    private final Context context;

    @Mixin
    ParamsOptions params = new ParamsOptions();

    @Mixin
    DerivedOption derived = new DerivedOption();

    @Mixin
    ProverFlags prover = new ProverFlags();

    @Mixin
    SrsFlags srs = new SrsFlags();

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "This node's discovery address. Default: the first free of 127.0.0.1:47500 to 47509.")
    @Nullable
    HostAndPort listen;

    @Option(
            names = "--insecure",
            description = "Allow listening beyond loopback without --tls. Whoever reaches the node can run code as it.")
    boolean insecure;

    @Option(
            names = "--http",
            paramLabel = "HOST:PORT",
            description = "Serve /metrics, /healthz and /readyz there, in plain HTTP. Default: none.")
    @Nullable
    HttpAddress http;

    @Option(
            names = "--state",
            paramLabel = "DIR",
            description = "A folder of this node's own, in which a pause or a loan of a card outlives a restart.")
    @Nullable
    Path state;

    @Option(
            names = "--circuits",
            paramLabel = "CIRCUIT",
            split = ",",
            parameterConsumer = CircuitList.class,
            completionCandidates = CircuitNames.class,
            description = "The circuits to serve. Default: all that have a .params file.")
    List<CircuitId> circuits = new ArrayList<>();

    @Option(
            names = "--device-timeout",
            paramLabel = "SECONDS",
            description =
                    "How long a device with work may finish nothing before it counts as hung. Default: 300 for a GPU.")
    @Nullable
    Count deviceTimeout;

    @Option(
            names = "--test-proof",
            description = "Have each device prove a bundled job of each circuit, and verify it, before it takes work.")
    boolean testProof;

    public NodeCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        ClusterSettings settings = settings();
        ParameterFolder folder = StallGuard.look(params.dir(context).toString(), () -> params.folder(context));
        List<CircuitId> served = served(folder);
        SrsBudget budget = srs.budget(served);
        ProverOptions options = prover.options();
        Monitor monitor = new Monitor(options.witnessThreads());
        Optional<Instant> certificateExpiry = settings.security().credentials().map(Credentials::expiry);
        int status;
        try (StateFolder kept = state == null ? null : StateFolder.open(state);
                HttpEndpoint _ = http == null ? null : HttpEndpoint.open(http.value(), monitor, certificateExpiry);
                ProgressBar bar = context.progressBar();
                Node node = Node.start(
                        new NodePlan(
                                () -> monitor.follow(Membership.node(settings, Optional.ofNullable(listen))),
                                () -> prover.devices.openSurvivors(context),
                                served,
                                KeySources.files(folder, derived.dir(), context, bar),
                                budget,
                                options,
                                Optional.ofNullable(deviceTimeout).map(Count::asSeconds),
                                testProof,
                                context.blinding(),
                                Level.INFO),
                        ParameterFolder.digestFolder().resolveSibling("card-faults"),
                        Optional.ofNullable(kept).map(locked -> locked.resolve("devices")))) {
            monitor.follow(node);
            long uptime = ManagementFactory.getRuntimeMXBean().getUptime();
            LOG.info("ready after {} s: node {} serves {}", uptime / 1e3, node.name(), served);
            status = Serving.untilStopped(node);
        } catch (CancellationException signalledWhileLoading) {
            status = ExitCode.OK;
        }
        LOG.info("stopped");
        return status;
    }

    ClusterSettings settings() {
        if (insecure && cluster.tls != null) {
            throw new InvalidInputException("--insecure does not go with --tls");
        }
        return insecure ? cluster.settings().with(Security.INSECURE) : cluster.settings();
    }

    private List<CircuitId> served(ParameterFolder folder) {
        Path dir = params.dir(context);
        List<CircuitId> served = StallGuard.look(dir.toString(), () -> CircuitChoice.among(circuits, folder, dir));
        for (CircuitId circuit : served) {
            StallGuard.look(dir.toString(), () -> {
                folder.requireProvingKey(circuit);
                return circuit;
            });
        }
        return served;
    }
}
