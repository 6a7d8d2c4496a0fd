package io.sealgrid.node.server;

import static io.sealgrid.node.testing.TestFarm.await;
import static io.sealgrid.node.testing.TestFarm.unique;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.client.FarmException;
import io.sealgrid.client.Priority;
import io.sealgrid.client.ProofClient;
import io.sealgrid.client.SectorProof;
import io.sealgrid.client.SubmitOptions;
import io.sealgrid.client.cluster.CallService;
import io.sealgrid.client.messages.DeviceState;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.ForgingDevice.Partition;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.porep.Sector;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.event.Level;

/** One simulated device, its gate and its supervisor, as clients see them. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DeviceGateTest {
    private static final Sector SECTOR = TestFarm.sector("sealed-2KiB");

    private final ForgingDevice device = new ForgingDevice("GPU-0", 1);
    private final BlockingQueue<Partition> held = new LinkedBlockingQueue<>();
    private final List<ProofClient> clients = new ArrayList<>();
    private final List<Node> nodes = new ArrayList<>();

    @TempDir
    Path params;

    @AfterEach
    void stop() {
        clients.forEach(ProofClient::close);
        nodes.forEach(Node::close);
    }

    @Test
    void theNodeSharesItsPermitsAmongClientsByPriority() throws InterruptedException {
        device.onPartition(held::add);
        Node node = start(Optional.empty());
        ProofClient owner = client(node);
        List<CompletableFuture<SectorProof>> pending =
                new ArrayList<>(List.of(owner.submit(unique(SECTOR)), owner.submit(unique(SECTOR))));
        List<Partition> running = List.of(held.take(), held.take());
        List<Sector> waiting = List.of(unique(SECTOR), unique(SECTOR), unique(SECTOR));
        for (Priority priority : Priority.values()) {
            pending.add(client(node)
                    .submit(
                            waiting.get(pending.size() - 2),
                            SubmitOptions.defaults().withPriority(priority)));
        }
        await(() -> snapshot(node).waitingClients() == 3);
        assertThat(snapshot(node).running()).hasSize(2);

        Partition current = running.getFirst();
        for (Sector next : waiting.reversed()) {
            current.prove();
            current = held.take();
            assertThat(current.assignment()).isEqualTo(next.partitions().getFirst());
        }

        List.of(current, running.getLast()).forEach(Partition::prove);
        pending.forEach(CompletableFuture::join);
    }

    @Test
    void aDeviceReturnsOnlyAfterItPassesTheSelfTest() throws InterruptedException {
        device.onPartition(partition -> partition.fail(new DeviceException("out of memory")));
        device.onSelfTest(partition -> {
            held.add(partition);
            partition.proveWrongly();
        });
        Node node = start(Optional.empty());
        CompletableFuture<SectorProof> pending = client(node).submit(SECTOR);

        held.take();
        assertThat(snapshot(node).state()).isEqualTo(DeviceState.QUARANTINED);
        assertThat(snapshot(node).reason()).isEqualTo("failed: out of memory");
        assertThat(node.isReady()).isFalse();
        device.onPartition(Partition::prove);
        device.onSelfTest(held::add);
        held.removeIf(partition -> partition.result().isDone());
        await(() -> held.stream().anyMatch(partition -> !partition.result().isDone()));
        assertThat(pending).as("after the failed test, and during the next").isNotDone();

        device.onSelfTest(Partition::prove);
        await(() -> {
            held.forEach(Partition::prove);
            return pending.isDone();
        });
        assertThat(pending.join().partitions().getFirst().attempts()).isEqualTo(2);
        assertThat(snapshot(node).counts()).isEqualTo(new DeviceSnapshot.Counts(1, 1, 0, 0));
    }

    @Test
    void aHungDeviceThatWillNotStopAsksForANewProcess() throws Exception {
        CountDownLatch stuck = new CountDownLatch(1);
        device.onPartition(_ -> {});
        device.onProverClose(() -> Uninterruptibles.awaitUninterruptibly(stuck));
        Node node = start(Optional.of(Duration.ofMillis(500)));

        var _ = client(node).submit(SECTOR);

        assertThat(node.broken().get()).hasMessage("device GPU-0 needs a new process: it does not stop");
        assertThat(snapshot(node).reason()).isEqualTo("failed: it finished nothing for 0.5 s");
        node.close();
        stuck.countDown();
    }

    @ParameterizedTest
    @CsvSource({"sealed-2KiB-v1, returned a proof that does not verify", ", returned a malformed proof"})
    void theClientTrustsNoNodeAndGivesUpAfterThreeWrongProofs(String otherJob, String fault) {
        byte[] wrong = otherJob == null
                ? new byte[192]
                : HexFormat.of()
                        .parseHex(ReferenceFiles.jobAnswers(otherJob).getFirst().proof());
        Node node = start(Optional.empty());
        node.onJoin(ignite -> {
            CallService honest = Optional.ofNullable(CallService.on(ignite)).orElseThrow();
            CallService liar = call -> call.request() instanceof Request.Prove
                    ? CompletableFuture.completedFuture(new Reply.Proved(wrong, false, 0, List.of()))
                    : honest.serve(call);
            liar.installOn(ignite);
        });

        assertThatThrownBy(client(node).submit(SECTOR)::join)
                .cause()
                .isInstanceOf(FarmException.class)
                .hasMessageStartingWith("partition 0 failed 3 times: device GPU-0 of node embedded " + fault);
    }

    private Node start(Optional<Duration> deviceTimeout) {
        ReferenceFiles.writeVerifyingKey("porep-2KiB", params);
        nodes.add(Node.start(new NodePlan(
                TestFarm::embedded,
                () -> List.of(device),
                List.of(TestFarm.CIRCUIT),
                (circuit, _) -> TestFarm.hollowKey(circuit),
                SrsBudget.AUTOMATIC,
                ProverOptions.defaults(),
                deviceTimeout,
                false,
                TestFarm::randomBlinding,
                Level.DEBUG)));
        return nodes.getLast();
    }

    private ProofClient client(Node node) {
        clients.add(TestFarm.attach(node.instanceName(), params));
        return clients.getLast();
    }

    private static DeviceSnapshot snapshot(Node node) {
        return node.devices().getFirst();
    }
}
