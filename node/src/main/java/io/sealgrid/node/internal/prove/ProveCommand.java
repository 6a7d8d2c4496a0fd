package io.sealgrid.node.internal.prove;

import io.sealgrid.client.Priority;
import io.sealgrid.client.ProofClient;
import io.sealgrid.client.SectorProof;
import io.sealgrid.client.SubmitOptions;
import io.sealgrid.node.internal.farm.EmbeddedGrid;
import io.sealgrid.node.internal.farm.KeySources;
import io.sealgrid.node.internal.options.ClusterOptions;
import io.sealgrid.node.internal.options.Count;
import io.sealgrid.node.internal.options.DerivedOption;
import io.sealgrid.node.internal.options.ParamsOptions;
import io.sealgrid.node.internal.options.ProverFlags;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.verify.BatchVerifier;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.aggregate.Aggregator;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.params.ParameterFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "prove",
        description = {
            "Prove jobs of any kind, on a farm or on this host.",
            "Prints one line of hex for each job, in order. Without --cluster it starts a node of its own."
        },
        footer = {
            "",
            "Example: sealgrid prove c1.json --miner f01234 --params /var/tmp/filecoin-proof-parameters",
            "         sealgrid prove jobs --out proofs --cluster 10.0.0.1 --tls client"
        })
public final class ProveCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(
            paramLabel = "JOB",
            arity = "1..*",
            description = "A job's file, a folder of them, or - for standard input.")
    List<Path> arguments = new ArrayList<>();

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Write NAME.proof there for each job, skip jobs that are done, and go on past bad ones.")
    @Nullable
    Path out;

    @Mixin
    JobOptions job = new JobOptions();

    @Mixin
    ParamsOptions params = new ParamsOptions();

    @Mixin
    DerivedOption derived = new DerivedOption();

    @Mixin
    ProverFlags prover = new ProverFlags();

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Option(names = "--at-once", paramLabel = "N", description = "The most jobs to submit at once. Default: 64.")
    Count atOnce = new Count(64);

    @Option(
            names = "--priority",
            paramLabel = "low|normal|high",
            description = "Among all clients' jobs. Default: normal.")
    Priority priority = Priority.NORMAL;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "Give up on a job so long after submitting it.")
    @Nullable
    Count timeout;

    @Option(names = "--fresh", description = "Prove every partition anew, even if the farm has a proof of it.")
    boolean fresh;

    @Option(
            names = "--aggregate",
            description =
                    "For a non-interactive sector, give the aggregate that the chain takes, not its partition proofs.")
    boolean aggregate;

    public ProveCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException, IOException {
        boolean embedded = cluster.peers.isEmpty();
        cluster.requireFits(prover);
        ParameterFolder folder = params.folder(context);
        List<Path> files = JobFiles.expand(arguments);
        Optional<Aggregator> aggregator =
                aggregate ? Optional.of(new Aggregator(params.dir(context), params.test)) : Optional.empty();
        ProofFolder saved = out == null ? null : new ProofFolder(out, folder, aggregator);
        Results results = results(saved);
        List<ListedJob> jobs = ListedJob.readAll(
                files,
                file -> job.read(file, context),
                read -> {
                    // Before a node of this process loads its parameters, which takes minutes.
                    aggregator.ifPresent(
                            ready -> BatchVerifier.batchOf(read.sector().get()).ifPresent(ready::prepare));
                    return saved == null || isToDo(read, saved, results);
                },
                results::refused);
        for (CircuitId circuit : circuits(jobs)) {
            try {
                if (embedded) {
                    folder.requireProvingKey(circuit);
                } else {
                    folder.verifyingKey(circuit);
                }
            } catch (InvalidInputException refusal) {
                results.refused(refusal);
                jobs.removeIf(keyless -> keyless.circuit().equals(circuit));
            }
        }
        if (!jobs.isEmpty()) {
            prove(jobs, folder, results);
        }
        return results.finish(files.size());
    }

    private Results results(@Nullable ProofFolder saved) {
        if (saved != null) {
            return Results.named(context, (proved, proof) -> "proved " + saved.write(proved, hex(proof)));
        }
        return arguments.stream().anyMatch(JobFiles::isFolder)
                ? Results.named(context, (proved, proof) -> hex(proof) + "  " + proved.name())
                : Results.inOrder(context, this::hex);
    }

    private String hex(SectorProof proof) {
        return aggregate ? HexFormat.of().formatHex(proof.chainBytes()) : proof.hex();
    }

    private boolean isToDo(ListedJob read, ProofFolder saved, Results results) {
        Path file = saved.reserve(read);
        boolean done = !fresh && saved.hasProof(read);
        if (done) {
            results.skipped(file.toString());
        }
        return !done;
    }

    private static List<CircuitId> circuits(List<ListedJob> jobs) {
        return jobs.stream().map(ListedJob::circuit).distinct().toList();
    }

    private void prove(List<ListedJob> jobs, ParameterFolder folder, Results results)
            throws InterruptedException, IOException {
        ProofClient.Builder client =
                ProofClient.builder(params.dir(context)).testParams(params.test).maxPending(Integer.MAX_VALUE);
        if (cluster.peers.isEmpty()) {
            try (ProgressBar bar = context.progressBar();
                    EmbeddedGrid grid = EmbeddedGrid.start(
                            context,
                            cluster.settings(),
                            prover,
                            circuits(jobs),
                            KeySources.files(folder, derived.dir(), context, bar),
                            client)) {
                Proving.run(context, grid.client(), jobs, options(), priority, atOnce.value(), results);
            }
            return;
        }
        try (ProofClient farm = cluster.applyTo(client).connect()) {
            Proving.run(context, farm, jobs, options(), priority, atOnce.value(), results);
        }
    }

    private SubmitOptions options() {
        SubmitOptions options = SubmitOptions.defaults().withReuse(!fresh).withAggregation(aggregate);
        return timeout == null ? options : options.withTimeout(timeout.asSeconds());
    }
}
