package io.sealgrid.client.cluster;

import static java.util.Comparator.comparingInt;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.net.HostAndPort;
import io.sealgrid.client.messages.Call;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.ignite.Ignite;
import org.apache.ignite.cluster.ClusterNode;
import org.apache.ignite.spi.discovery.tcp.internal.TcpDiscoveryNode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings the halves of a split farm together, which Ignite never does. The oldest node visits, as a client, any
 * configured peer that is not in its own cluster. If it finds another cluster there, the smaller one joins the larger.
 */
final class SplitWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SplitWatch.class);

    /** Both halves may look at once, and must agree on which one stays. */
    private static final Comparator<Half> STRENGTH =
            comparingInt((Half half) -> half.nodes().size()).thenComparing(half -> Collections.min(half.ids()));

    private record Half(Ignite member, Collection<ClusterNode> nodes) {
        static Half of(Ignite member) {
            return new Half(member, member.cluster().forServers().nodes());
        }

        List<UUID> ids() {
            return nodes.stream().map(ClusterNode::id).toList();
        }

        List<InetSocketAddress> addresses() {
            return nodes.stream()
                    .flatMap(node -> ((TcpDiscoveryNode) node).socketAddresses().stream())
                    .toList();
        }
    }

    private final Membership membership;
    private final ExpulsionWatch expulsion;
    private final ClusterSettings settings;
    private final List<InetSocketAddress> peers;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("sealgrid-split-watch").factory());

    SplitWatch(Membership membership, ClusterSettings settings, List<InetSocketAddress> peers) {
        this.membership = membership;
        expulsion = ExpulsionWatch.of(membership);
        this.settings = settings;
        this.peers = peers;
        long period = membership.failureTimeout().toMillis();
        var _ = timer.scheduleWithFixedDelay(this::look, period, period, MILLISECONDS);
    }

    /** Does not wait for a visit that is under way: one to a frozen peer takes the whole join timeout. */
    @Override
    public void close() {
        timer.shutdownNow();
    }

    private void look() {
        try {
            // A node that is expelled and does not know it is a half that no visitor can join.
            expulsion.look();
            Ignite own = membership.ignite();
            if (!own.cluster().forServers().forOldest().node().isLocal()) {
                return;
            }
            List<InetSocketAddress> present = Half.of(own).addresses();
            List<HostAndPort> missing = peers.stream()
                    .filter(peer -> !present.contains(peer))
                    .map(peer -> HostAndPort.fromString(ClusterSettings.name(peer)))
                    .toList();
            if (!missing.isEmpty()) {
                try (Member visitor = Versions.checked(Member.client(settings.withPeers(missing)))) {
                    merge(Half.of(own), Half.of(visitor.ignite()));
                }
            }
        } catch (RuntimeException nobody) {
            LOG.debug("found no other half of the farm", nobody);
        }
    }

    private void merge(Half own, Half other) {
        if (other.nodes().isEmpty() || !Collections.disjoint(own.ids(), other.ids())) {
            return;
        }
        Half stays = Collections.max(List.of(own, other), STRENGTH);
        Half moves = Collections.min(List.of(own, other), STRENGTH);
        List<String> addresses =
                stays.addresses().stream().map(ClusterSettings::name).toList();
        LOG.warn(
                "the farm is split: {} of its nodes will join those at {}",
                moves.nodes().size(),
                addresses);
        Call order = new Call(UUID.randomUUID(), 0, new Request.Rejoin(addresses));
        List<CompletableFuture<Reply>> sent = moves.ids().stream()
                .map(node -> CallTask.send(moves.member(), node, order)
                        .completeOnTimeout(
                                new Reply.Done(), membership.failureTimeout().toMillis(), MILLISECONDS))
                .toList();
        sent.forEach(CompletableFuture::join);
    }
}
