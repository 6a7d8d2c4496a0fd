package io.sealgrid.node.internal.farm;

import io.sealgrid.client.ProofClient;
import io.sealgrid.node.internal.options.CircuitNames;
import io.sealgrid.node.internal.options.ClusterOptions;
import io.sealgrid.node.internal.options.ParamsOptions;
import io.sealgrid.node.internal.options.ProverFlags;
import io.sealgrid.node.internal.options.SrsFlags;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.params.ParameterFolder;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where a command that serves another program gets its proofs: from a farm, or from a node of its own. */
public final class FarmOptions {
    /** In effect, the caller's own deadline decides. */
    private static final Duration OUTAGE_TIMEOUT = Duration.ofDays(1);

    @Mixin
    public ParamsOptions params = new ParamsOptions();

    @Mixin
    public ClusterOptions cluster = new ClusterOptions();

    @Mixin
    public ProverFlags prover = new ProverFlags();

    @Mixin
    public SrsFlags srs = new SrsFlags();

    @Option(
            names = "--circuits",
            paramLabel = "CIRCUIT",
            split = ",",
            completionCandidates = CircuitNames.class,
            description = "The circuits of its own node; with --cluster, those whose .vk must be there."
                    + " Default: all that the folder has.")
    public List<CircuitId> circuits = new ArrayList<>();

    /** Checks the options and the key files, so that a mistake shows at the start. Returns what can be proved. */
    public List<CircuitId> check(Context context, Predicate<CircuitId> isOfUse) {
        cluster.requireFits(prover);
        cluster.settings();
        ParameterFolder folder = params.folder(context);
        boolean embedded = cluster.peers.isEmpty();
        Predicate<CircuitId> present =
                embedded ? id -> circuits.isEmpty() && folder.hasProvingKey(id) : id -> Files.exists(folder.vkFile(id));
        List<CircuitId> served = CircuitId.all().stream()
                .filter(isOfUse.and(present.or(circuits::contains)))
                .toList();
        if (served.isEmpty()) {
            throw new InvalidInputException("%s has no %s file of a circuit that this command proves"
                    .formatted(params.dir(context), embedded ? ".params" : ".vk"));
        }
        for (CircuitId circuit : served) {
            if (embedded) {
                folder.requireProvingKey(circuit);
            }
            folder.verifyingKey(circuit);
        }
        return served;
    }

    /** Returns at once. The caller bounds its own queue. */
    public FarmConnection connect(Context context, List<CircuitId> served) {
        ProofClient.Builder client = ProofClient.builder(params.dir(context))
                .testParams(params.test)
                .maxPending(Integer.MAX_VALUE)
                .outageTimeout(OUTAGE_TIMEOUT);
        if (!cluster.peers.isEmpty()) {
            return FarmConnection.joining(cluster.applyTo(client));
        }
        var budget = srs.budget(served);
        return FarmConnection.embedding(() -> {
            try (ProgressBar bar = context.progressBar()) {
                var keys = KeySources.files(params.folder(context), bar);
                return EmbeddedGrid.start(context, cluster.settings(), prover, served, keys, budget, client);
            }
        });
    }
}
