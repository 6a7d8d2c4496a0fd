package io.sealgrid.node.internal.farm;

import io.sealgrid.client.ProofClient;
import io.sealgrid.client.security.Credentials;
import io.sealgrid.node.internal.intake.Farm;
import io.sealgrid.node.internal.intake.Intake;
import io.sealgrid.node.internal.intake.IntakeRules;
import io.sealgrid.node.internal.options.CircuitList;
import io.sealgrid.node.internal.options.CircuitNames;
import io.sealgrid.node.internal.options.ClusterOptions;
import io.sealgrid.node.internal.options.DerivedOption;
import io.sealgrid.node.internal.options.ParamsOptions;
import io.sealgrid.node.internal.options.ProverFlags;
import io.sealgrid.node.internal.options.SrsFlags;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.params.ParameterFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where a command that serves another program gets its proofs: from a farm, or from a node of its own. */
public final class FarmOptions {
    @Mixin
    public ParamsOptions params = new ParamsOptions();

    @Mixin
    public ClusterOptions cluster = new ClusterOptions();

    @Mixin
    DerivedOption derived = new DerivedOption();

    @Mixin
    public ProverFlags prover = new ProverFlags();

    @Mixin
    public SrsFlags srs = new SrsFlags();

    @Option(
            names = "--circuits",
            paramLabel = "CIRCUIT",
            split = ",",
            parameterConsumer = CircuitList.class,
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
                embedded ? id -> circuits.isEmpty() && folder.hasProvingKey(id) : folder::hasVerifyingKey;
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

    /** An intake for the client of {@link #connect}. */
    public Intake intake(CompletableFuture<ProofClient> client, List<CircuitId> served, IntakeRules rules) {
        Intake intake = new Intake(
                client.thenApply(joined -> cluster.peers.isEmpty() ? Farm.of(joined, served) : Farm.of(joined)), rules);
        intake.metrics()
                .describe(served, cluster.settings().security().credentials().map(Credentials::expiry));
        return intake;
    }

    /** Returns at once. The client is for an intake, which bounds its queue and says how long jobs wait. */
    public FarmConnection connect(Context context, List<CircuitId> served) {
        ProofClient.Builder client =
                ProofClient.builder(params.dir(context)).testParams(params.test).maxPending(Integer.MAX_VALUE);
        if (!cluster.peers.isEmpty()) {
            return FarmConnection.joining(cluster.applyTo(client));
        }
        var budget = srs.budget(served);
        return FarmConnection.embedding(() -> {
            try (ProgressBar bar = context.progressBar()) {
                var keys = KeySources.files(params.folder(context), derived.dir(), context, bar);
                return EmbeddedGrid.start(context, cluster.settings(), prover, served, keys, budget, client);
            }
        });
    }
}
