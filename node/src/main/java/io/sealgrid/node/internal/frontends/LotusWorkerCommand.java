package io.sealgrid.node.internal.frontends;

import io.sealgrid.client.ProofClient;
import io.sealgrid.node.internal.farm.FarmConnection;
import io.sealgrid.node.internal.farm.FarmOptions;
import io.sealgrid.node.internal.intake.Intake;
import io.sealgrid.node.internal.intake.IntakeRules;
import io.sealgrid.node.internal.lotus.Capacity;
import io.sealgrid.node.internal.lotus.Keys;
import io.sealgrid.node.internal.lotus.LotusWorker;
import io.sealgrid.node.internal.lotus.Miner;
import io.sealgrid.node.internal.lotus.Timing;
import io.sealgrid.node.internal.options.HttpAddress;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import java.io.IOException;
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
        name = "lotus-worker",
        description = {
            "Join lotus-miner as a seal worker for Commit 2 and SnapDeals, until stopped.",
            "It finds the miner by MINER_API_INFO, or else in LOTUS_MINER_PATH or ~/.lotusminer, and keeps the miner's"
                    + " calls in --state.",
            "Without --cluster it starts a node of its own. Logs 'ready' once the miner has it."
        },
        footer = {"", "Example: sealgrid lotus-worker --listen 10.0.0.9:3457 --state state --cluster 10.0.0.1"})
public final class LotusWorkerCommand implements Callable<Integer> {
    private static final Logger LOG = LoggerFactory.getLogger(LotusWorkerCommand.class);

    private final Context context;

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Where the miner calls, in plaintext. Default: 127.0.0.1:3457.")
    HttpAddress listen = HttpAddress.parse("127.0.0.1:3457");

    @Option(names = "--drain", description = "Take no job: finish the calls in --state, and exit.")
    boolean drain;

    @Mixin
    FrontEndOptions frontEnd = new FrontEndOptions();

    @Mixin
    FarmOptions farm = new FarmOptions();

    public LotusWorkerCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException, ExecutionException, InterruptedException {
        if (frontEnd.state == null) {
            throw new InvalidInputException("lotus-worker needs --state DIR, where it keeps the miner's calls");
        }
        LotusWorker.allowLongUploads();
        List<CircuitId> circuits = farm.check(context, Keys::isOfUse);
        CompletableFuture<ProofClient> client = new CompletableFuture<>();
        Intake intake = farm.intake(client, circuits, IntakeRules.patient());
        try (Miner miner = new Miner(context.environment());
                FrontEnd front = frontEnd.open("lotus-worker", intake);
                intake) {
            front.warnOnCancel(LotusWorker.COST_OF_CANCELLING);
            LotusWorker.Plan plan = new LotusWorker.Plan(
                    listen.value(),
                    front.state().orElseThrow().resolve("lotus-calls"),
                    new Keys(farm.params.folder(context), circuits),
                    Capacity.devicesOf(client),
                    Timing.USUAL);
            // The socket comes first, so that one that is taken need not wait for an SRS to load before it is reported.
            try (LotusWorker worker = new LotusWorker(plan, miner, intake);
                    FarmConnection connection = farm.connect(context, circuits)) {
                LOG.info("listening on {}", listen.value());
                var _ = connection.client().thenAccept(client::complete);
                serve(worker, connection.end());
            }
        }
        LOG.info("stopped");
        return ExitCode.OK;
    }

    /** The worker leaves the miner while it still has the farm, which a call that is only in memory needs. */
    private void serve(LotusWorker worker, CompletableFuture<Void> end)
            throws ExecutionException, InterruptedException {
        try {
            if (drain) {
                worker.drain(end);
            } else {
                worker.serve(end);
            }
        } catch (InterruptedException signal) {
            LOG.info("stopping, once the miner sends no more; unfinished calls stay in the state folder");
            return;
        } finally {
            worker.close();
        }
        if (end.isDone()) {
            end.get();
        }
    }
}
