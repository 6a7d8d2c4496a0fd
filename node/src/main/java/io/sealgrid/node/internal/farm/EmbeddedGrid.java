package io.sealgrid.node.internal.farm;

import io.sealgrid.client.ProofClient;
import io.sealgrid.client.cluster.ClusterSettings;
import io.sealgrid.client.cluster.Member;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.node.internal.options.ProverFlags;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.server.Node;
import io.sealgrid.node.server.NodePlan;
import io.sealgrid.node.server.SrsBudget;
import io.sealgrid.proofs.circuits.CircuitId;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.event.Level;

/** A farm of one node in this process, and a client that works through it. It opens no port. */
public record EmbeddedGrid(Node node, ProofClient client) implements AutoCloseable {
    public static final ClusterSettings BUNDLED = new ClusterSettings(Optional.empty(), List.of());

    /** Time for a device to come out of quarantine. No other node will come. */
    private static final Duration OUTAGE_TIMEOUT = Duration.ofSeconds(30);

    public static EmbeddedGrid start(
            Context context,
            ClusterSettings settings,
            ProverFlags prover,
            List<CircuitId> circuits,
            NodePlan.KeySource keys,
            ProofClient.Builder client) {
        return start(
                context, settings, prover, circuits, keys, SrsBudget.AUTOMATIC, client.outageTimeout(OUTAGE_TIMEOUT));
    }

    public static EmbeddedGrid start(
            Context context,
            ClusterSettings settings,
            ProverFlags prover,
            List<CircuitId> circuits,
            NodePlan.KeySource keys,
            SrsBudget budget,
            ProofClient.Builder client) {
        Node node = Node.start(new NodePlan(
                () -> Membership.fixed(() -> Member.embeddedNode(settings)),
                () -> prover.devices.open(context),
                circuits,
                keys,
                budget,
                prover.options(),
                Optional.empty(),
                false,
                context.blinding(),
                Level.DEBUG));
        try {
            return new EmbeddedGrid(node, client.attachTo(node.instanceName()).connect());
        } catch (RuntimeException failure) {
            node.close();
            throw failure;
        }
    }

    @Override
    public void close() {
        try (node) {
            client.close();
        }
    }
}
