package io.sealgrid.node.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;
import io.sealgrid.client.FarmException;
import io.sealgrid.client.PartitionReport;
import io.sealgrid.client.ProofClient;
import io.sealgrid.client.SectorProof;
import io.sealgrid.client.cluster.CallTask;
import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.client.cluster.ClusterSettings;
import io.sealgrid.client.cluster.Member;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.client.messages.Call;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.ListeningPorts;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.apache.ignite.Ignite;
import org.apache.ignite.Ignition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class NodeTest {
    private static final ClusterSettings BUNDLED = new ClusterSettings(Optional.empty(), List.of());

    private final ForgingDevice device = new ForgingDevice("GPU-0", 4);

    @TempDir
    Path params;

    @BeforeEach
    void writeKey() {
        ReferenceFiles.writeVerifyingKey("porep-2KiB", params);
    }

    @Test
    void devicesShareOneKeyWhichIsFreedAfterThem() {
        List<ProvingKey> loaded = new ArrayList<>();
        NodePlan.KeySource keys = (circuit, _) -> {
            loaded.add(TestFarm.hollowKey(circuit));
            return loaded.getLast();
        };
        Path work;
        try (Node node = Node.start(embedded(keys, device, new ForgingDevice("GPU-1", 4)));
                ProofClient client = attach(node.instanceName())) {
            work = Path.of(Ignition.ignite(node.instanceName()).configuration().getWorkDirectory());

            assertThat(client.submit(TestFarm.sector("sealed-2KiB-ni")).join().partitions())
                    .extracting(PartitionReport::device)
                    .contains("GPU-0", "GPU-1");
        }

        assertThat(loaded).hasSize(1);
        assertThat(device.events()).containsExactly("prover closed", "device closed");
        assertThat(loaded.getFirst().srs().memory().scope().isAlive()).isFalse();
        assertThat(work).doesNotExist();
    }

    @Test
    void anEmbeddedNodeOpensNoPort() {
        List<String> before = ListeningPorts.of(ProcessHandle.current());

        try (Node _ = Node.start(embedded((circuit, _) -> TestFarm.hollowKey(circuit), device))) {
            assertThat(ListeningPorts.of(ProcessHandle.current())).isEqualTo(before);
        }
    }

    @Test
    void aClientOpensNoPort() {
        try (TestFarm farm = new TestFarm()) {
            farm.addNode(device);
            List<String> before = ListeningPorts.of(ProcessHandle.current());

            try (ProofClient _ = farm.connect(params)) {
                assertThat(ListeningPorts.of(ProcessHandle.current())).isEqualTo(before);
            }
        }
    }

    @Test
    void aNodeReachesAClientToWhichItHasNoConnection() {
        try (TestFarm farm = new TestFarm()) {
            farm.addNode(device);
            Ignite second = Ignition.ignite(
                    farm.addNode(new ForgingDevice("GPU-other", 1)).instanceName());
            ClusterSettings settings =
                    new ClusterSettings(Optional.empty(), List.of(HostAndPort.fromString(farm.address())));
            try (Member client = Member.client(settings)) {
                UUID id = client.ignite().cluster().localNode().id();

                assertThat(CallTask.send(second, id, new Call(id, 1, new Request.Describe()))
                                .join())
                        .isEqualTo(Reply.unavailable("is not ready yet"));
            }
        }
    }

    @Test
    void aSectorFailsWhenTheLastNodeStaysAwayForTooLong() throws InterruptedException {
        CountDownLatch arrived = new CountDownLatch(1);
        device.onPartition(_ -> arrived.countDown());
        try (TestFarm farm = new TestFarm()) {
            Node node = farm.addNode(device);
            try (ProofClient client = impatient().cluster(farm.address()).connect()) {
                CompletableFuture<SectorProof> pending = client.submit(TestFarm.sector("sealed-2KiB-ni"));
                arrived.await();

                node.close();

                assertThatThrownBy(pending::join).hasCauseInstanceOf(FarmException.class);
            }
        }
    }

    @Test
    void aNodeThatStillLoadsIsNamedAsNotReady() {
        CompletableFuture<Membership> joined = new CompletableFuture<>();
        NodePlan.KeySource slowKeys = (circuit, _) -> {
            try (ProofClient early =
                    impatient().attachTo(joined.join().ignite().name()).connect()) {
                assertThatThrownBy(early.submit(TestFarm.sector("sealed-2KiB"))::join)
                        .hasMessageEndingWith("no node serves porep-2KiB: node embedded is not ready yet");
            }
            return TestFarm.hollowKey(circuit);
        };

        Node.start(TestFarm.plan(
                        () -> {
                            joined.complete(TestFarm.embedded());
                            return joined.join();
                        },
                        slowKeys,
                        TestFarm::randomBlinding,
                        device))
                .close();
    }

    @Test
    void aMemberOfAnotherVersionIsToldSo() throws IOException {
        String attribute =
                "<property name='userAttributes'><map><entry key='sealgrid.messages' value='99'/></map></property>";
        Path xml = Files.writeString(
                params.resolve("future.xml"),
                Files.readString(Path.of("../cluster-config/sealgrid.xml"))
                        .replaceFirst("(?=<property name=.localHost)", attribute));
        try (TestFarm farm = new TestFarm()) {
            farm.addNode(device);
            ClusterSettings future =
                    new ClusterSettings(Optional.of(xml), List.of(HostAndPort.fromString(farm.address())));
            String told = "speaks version 99 of sealgrid's messages, but node " + farm.address();

            assertThatThrownBy(() -> Membership.node(future, Optional.of(TestFarm.freeAddress())))
                    .hasMessageContaining(told);
            assertThatThrownBy(impatient().cluster(farm.address()).config(xml)::connect)
                    .isInstanceOf(FarmException.class)
                    .hasMessageContaining(told);
        }
    }

    @Test
    void aKeyThatFailsToLoadLeavesNothingOpen() {
        int members = Ignition.allGrids().size();
        NodePlan plan = embedded(
                (_, _) -> {
                    throw new InvalidInputException("damaged");
                },
                device);

        assertThatThrownBy(() -> Node.start(plan)).hasMessage("damaged");

        assertThat(device.events()).containsExactly("device closed");
        assertThat(Ignition.allGrids()).hasSize(members);
    }

    @Test
    void aPortThatIsTakenStopsTheLoadingAndIsNamed() throws IOException {
        NodePlan.KeySource endless = (_, _) -> {
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
            throw new CancellationException();
        };
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            HostAndPort address = HostAndPort.fromParts("127.0.0.1", taken.getLocalPort());
            NodePlan plan = TestFarm.plan(
                    () -> Membership.node(BUNDLED, Optional.of(address)), endless, TestFarm::randomBlinding, device);

            assertThatThrownBy(() -> Node.start(plan))
                    .isInstanceOf(ClusterException.class)
                    .hasMessageContaining(Integer.toString(address.getPort()));
        }
        assertThat(Thread.currentThread().isInterrupted()).isFalse();
    }

    private static NodePlan embedded(NodePlan.KeySource keys, ForgingDevice... devices) {
        return TestFarm.plan(TestFarm::embedded, keys, TestFarm::randomBlinding, devices);
    }

    private ProofClient.Builder impatient() {
        return ProofClient.builder(params).testParams(true).outageTimeout(Duration.ofSeconds(2));
    }

    private ProofClient attach(String instanceName) {
        return TestFarm.attach(instanceName, params);
    }
}
