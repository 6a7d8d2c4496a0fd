package io.sealgrid.node.cli;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.HostAndPort;
import io.sealgrid.client.PartitionReport;
import io.sealgrid.client.ProofClient;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.porep.Sector;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Simulated node processes, each on its own host of a {@link NamespaceNetwork}. Their clients run in this process. */
final class NamespaceFarm implements AutoCloseable {
    /** Work that takes longer is stuck. */
    static final Duration PATIENCE = Duration.ofMinutes(4);

    private static final Sector PROBE = TestFarm.sector("sealed-2KiB-ni");

    final NamespaceNetwork network;
    final List<NodeProcess> nodes = new ArrayList<>();
    private final Path folder;
    private final List<HostAndPort> peers;

    /** The nodes start with the first {@link #supervise}. */
    NamespaceFarm(Path folder, int hosts, Duration partitionTime) throws IOException, InterruptedException {
        this.folder = folder;
        ReferenceFiles.writeVerifyingKey("porep-2KiB", folder);
        network = new NamespaceNetwork(hosts);
        peers = IntStream.range(0, hosts)
                .mapToObj(host -> HostAndPort.fromParts(NamespaceNetwork.address(host), 47500))
                .toList();
        for (int host = 0; host < hosts; host++) {
            nodes.add(new NodeProcess(folder, peers.get(host), peers, partitionTime, Duration.ofMinutes(1))
                    .under(network.enter(host)));
        }
    }

    /** Starts the nodes that are not running, as a supervisor would. */
    void supervise() throws IOException {
        for (NodeProcess node : nodes) {
            if (!node.isAlive()) {
                node.start();
            }
        }
    }

    void start() throws IOException, InterruptedException {
        supervise();
        for (NodeProcess node : nodes) {
            node.awaitReady();
        }
    }

    /** Returns once that node's process has started. It need not be in the farm. */
    void awaitStarted(NodeProcess node) throws IOException, InterruptedException {
        long start = System.nanoTime();
        while (!node.isReady()) {
            assertThat(Duration.ofNanos(System.nanoTime() - start))
                    .as("the wait for %s", node.address)
                    .isLessThan(PATIENCE);
            supervise();
            Thread.sleep(500);
        }
    }

    ProofClient connect() throws IOException {
        return ProofClient.builder(folder)
                .testParams(true)
                .config(NodeProcess.quickConfig(folder))
                .cluster(peers.stream().map(HostAndPort::toString).toArray(String[]::new))
                .connect();
    }

    /** Returns once the client gets work done on every node. */
    void awaitWhole(ProofClient client) throws Exception {
        long start = System.nanoTime();
        while (nodesAtWork(client).size() < nodes.size()) {
            assertThat(Duration.ofNanos(System.nanoTime() - start))
                    .as("the wait for a whole farm")
                    .isLessThan(PATIENCE);
            supervise();
            Thread.sleep(500);
        }
    }

    @Override
    public void close() {
        nodes.forEach(NodeProcess::close);
        network.close();
    }

    private static Set<String> nodesAtWork(ProofClient client) throws Exception {
        return client.submit(TestFarm.unique(PROBE)).get(PATIENCE.toSeconds(), SECONDS).partitions().stream()
                .map(PartitionReport::node)
                .collect(Collectors.toSet());
    }
}
