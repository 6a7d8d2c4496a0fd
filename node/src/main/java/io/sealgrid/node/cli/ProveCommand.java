package io.sealgrid.node.cli;

import com.google.common.net.HostAndPort;
import io.sealgrid.client.Priority;
import io.sealgrid.client.ProofClient;
import io.sealgrid.client.SubmitOptions;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.params.ParameterFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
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
            "Prove sectors, on a farm or on this host.",
            "Prints one line of hex for each job, in order. Without --cluster it starts a node of its own."
        },
        footer = {"", "Example: sealgrid prove c1.json --miner f01234 --params /var/tmp/filecoin-proof-parameters"})
final class ProveCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(paramLabel = "JOB", arity = "1..*", description = JobOptions.JOB)
    List<Path> files = new ArrayList<>();

    @Mixin
    JobOptions job = new JobOptions();

    @Mixin
    ParamsOptions params = new ParamsOptions();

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

    ProveCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException, IOException {
        boolean embedded = cluster.peers.isEmpty();
        if (!embedded && prover.anyGiven()) {
            throw new InvalidInputException(
                    "--devices, --device-memory and --witness-threads do not go with --cluster: give them to its nodes");
        }
        if (embedded && cluster.tls != null) {
            throw new InvalidInputException("--tls needs --cluster: without it, prove joins no farm");
        }
        ParameterFolder folder = params.folder(context);
        List<Job> jobs = Job.readAll(files, job::read);
        List<CircuitId> circuits = jobs.stream().map(Job::circuit).distinct().toList();
        for (CircuitId circuit : circuits) {
            if (embedded) {
                folder.requireProvingKey(circuit);
            } else {
                folder.verifyingKey(circuit);
            }
        }
        ProofClient.Builder client = ProofClient.builder(params.dir(context)).testParams(params.test);
        if (embedded) {
            try (ProgressBar bar = context.progressBar();
                    EmbeddedGrid grid = EmbeddedGrid.start(
                            context, cluster.settings(), prover, circuits, KeySources.files(folder, bar), client)) {
                return Proving.run(context, grid.client(), jobs, options(), atOnce.value());
            }
        }
        client.cluster(cluster.peers.stream().map(HostAndPort::toString).toArray(String[]::new));
        Optional.ofNullable(cluster.config).ifPresent(client::config);
        Optional.ofNullable(cluster.tls).ifPresent(client::tls);
        try (ProofClient farm = client.connect()) {
            return Proving.run(context, farm, jobs, options(), atOnce.value());
        }
    }

    private SubmitOptions options() {
        SubmitOptions options = SubmitOptions.defaults().withPriority(priority).withReuse(!fresh);
        return timeout == null ? options : options.withTimeout(timeout.asSeconds());
    }
}
