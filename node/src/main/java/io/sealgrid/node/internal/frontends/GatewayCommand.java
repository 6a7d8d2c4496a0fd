package io.sealgrid.node.internal.frontends;

import io.sealgrid.client.ProofClient;
import io.sealgrid.node.gateway.Endpoint;
import io.sealgrid.node.gateway.Gateway;
import io.sealgrid.node.internal.farm.FarmConnection;
import io.sealgrid.node.internal.farm.FarmOptions;
import io.sealgrid.node.internal.intake.Intake;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.proofs.circuits.CircuitId;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "gateway",
        description = {
            "Serve Curio's proofs over gRPC, in the place of cuzk, until stopped.",
            "Without --cluster it starts a node of its own. Logs 'ready' once it has a farm."
        },
        footer = {"", "Example: sealgrid gateway --listen unix:/run/sg.sock --cluster 10.0.0.1 --tls gateway"})
public final class GatewayCommand implements Callable<Integer> {
    private static final Logger LOG = LoggerFactory.getLogger(GatewayCommand.class);
    private static final Duration POST_DRAIN = Duration.ofMinutes(2);

    private final Context context;

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT|unix:PATH",
            description = "Where Curio calls, in plaintext. Default: 127.0.0.1:9820.")
    String listen = "127.0.0.1:9820";

    @Mixin
    FarmOptions farm = new FarmOptions();

    @Mixin
    FrontEndOptions frontEnd = new FrontEndOptions();

    @Mixin
    PatienceOptions patience = new PatienceOptions();

    public GatewayCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException, ExecutionException {
        Endpoint endpoint = Endpoint.inherited(context.environment()).orElseGet(() -> Endpoint.parse(listen));
        List<CircuitId> circuits = farm.check(context, _ -> true);
        warn(endpoint, circuits);
        // The socket comes first, so that one that is taken need not wait for an SRS to load before it is reported.
        CompletableFuture<ProofClient> client = new CompletableFuture<>();
        Gateway.Limits limits = Gateway.Limits.defaults();
        Intake intake = farm.intake(client, circuits, patience.applyTo(limits.rules()));
        try (FrontEnd _ = frontEnd.open("gateway", intake);
                Gateway gateway = new Gateway(endpoint, client, intake, limits.arrival());
                FarmConnection connection = farm.connect(context, circuits)) {
            LOG.info("listening on {}", endpoint);
            var _ = connection.client().thenAccept(connected -> {
                client.complete(connected);
                LOG.info("ready: the gateway takes {}", circuits);
            });
            serve(gateway, connection);
        }
        LOG.info("stopped");
        return ExitCode.OK;
    }

    /** The gateway closes before its client does, or its callers would be told that their jobs were cancelled. */
    private static void serve(Gateway gateway, FarmConnection connection) throws ExecutionException {
        try (gateway) {
            try {
                connection.end().get();
            } catch (InterruptedException signal) {
                LOG.info("stopping, once no PoSt is unfinished");
                gateway.drain(POST_DRAIN);
            }
        }
    }

    private static void warn(Endpoint endpoint, List<CircuitId> circuits) {
        if (endpoint instanceof Endpoint.Tcp tcp && !tcp.address().getAddress().isLoopbackAddress()) {
            LOG.warn("whoever reaches {} can submit and cancel jobs, in plaintext", endpoint);
        }
        List<CircuitId> missing = CircuitId.all().stream()
                .filter(id -> !circuits.contains(id) && circuits.stream().anyMatch(other -> other.size() == id.size()))
                .toList();
        if (!missing.isEmpty()) {
            LOG.warn("jobs of {} will fail, and Curio has no fallback for them", missing);
        }
    }
}
