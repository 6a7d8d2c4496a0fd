package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.client.ProofClient;
import io.sealgrid.client.SectorProof;
import io.sealgrid.client.cluster.ClusterSettings;
import io.sealgrid.client.cluster.Member;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.client.cluster.StatusService;
import io.sealgrid.client.cluster.Survey;
import io.sealgrid.client.messages.NodeStatus;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.monitoring.Monitor;
import io.sealgrid.node.server.Node;
import io.sealgrid.node.status.StatusTable;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.JsonKeys;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StatusCommandTest {
    private final HostAndPort address = TestFarm.freeAddress();
    private final ClusterSettings settings = new ClusterSettings(Optional.empty(), List.of(address));
    private final Monitor monitor = new Monitor(3);

    @TempDir
    Path params;

    @Test
    void showsWhatADeviceIsDoingAndHasDone() throws IOException, InterruptedException {
        ReferenceFiles.writeVerifyingKey("porep-2KiB", params);
        ForgingDevice device = new ForgingDevice("GPU-0", 4);
        BlockingQueue<ForgingDevice.Partition> held = new LinkedBlockingQueue<>();
        try (Node node = Node.start(TestFarm.plan(
                        this::join, (circuit, _) -> TestFarm.hollowKey(circuit), TestFarm::randomBlinding, device));
                ProofClient client = TestFarm.attach(node.instanceName(), params)) {
            monitor.follow(node);
            client.submit(TestFarm.sector("sealed-2KiB-ni")).join();
            device.onPartition(held::add);
            CompletableFuture<SectorProof> pending = client.submit(TestFarm.sector("sealed-2KiB"));
            ForgingDevice.Partition partition = held.take();

            JsonNode shown = new ObjectMapper()
                    .readTree(Run.of("status", "--cluster", address, "--json").out())
                    .at("/nodes/0");
            String table = Run.of("status", "--cluster", address).out();
            partition.prove();
            pending.join();

            assertThat(shown.at("/name").asText()).isEqualTo(node.name());
            assertThat(shown.at("/threads")).hasToString("{\"witness\":3,\"public\":4,\"system\":8,\"striped\":2}");
            JsonNode card = shown.at("/devices/0");
            assertThat(JsonKeys.of(shown))
                    .isEqualTo("name state uptime_seconds resident_bytes threads derived_keys devices");
            assertThat(JsonKeys.of(card))
                    .isEqualTo("id name state reason circuits resident depth running queued waiting_clients proved"
                            + " failed bad_input reused busy kernels partitions_per_minute memory_bytes used_bytes"
                            + " resident_srs_bytes streamed_srs_bytes");
            assertThat(JsonKeys.of(card.at("/running/0"))).isEqualTo("job partition seconds");
            assertThat(card.at("/proved").asInt()).isEqualTo(13);
            assertThat(card.at("/running")).hasSize(1);
            assertThat(card.at("/busy").asDouble()).isPositive();
            assertThat(card.at("/kernels").asDouble()).isPositive();
            assertThat(card.at("/partitions_per_minute").asDouble()).isPositive();
            assertThat(card.at("/resident_srs_bytes").asLong()).isEqualTo(ForgingDevice.MEMORY.residentSrsBytes());
            assertThat(table)
                    .startsWith("node " + node.name() + " is ready; up ")
                    .contains("derived keys: none;")
                    .containsPattern("GPU-0 +simulated +serving +1/4 +0 .* 3.0 GiB of 4.0 GiB +porep-2KiB +f0\\S+ #0, ")
                    .contains("nodes 1, devices 1, running 1, queued 0");
        }
    }

    @Test
    void watchShowsANodeThatLoadsAndOutlivesItsRestart() throws Exception {
        StringWriter out = new StringWriter();
        Context context = new Context(
                System.in,
                new PrintWriter(out),
                new PrintWriter(new StringWriter()),
                false,
                Map.of(),
                _ -> List.of(),
                TestFarm::randomBlinding);
        FutureTask<Integer> watch = new FutureTask<>(
                () -> Sealgrid.execute(context, "status", "--cluster", address.toString(), "--watch", "--json"));
        Thread thread = Thread.ofPlatform().daemon().unstarted(watch);
        try {
            try (Membership _ = join()) {
                thread.start();
                TestFarm.await(() -> out.toString().contains("\"witness\":3"));
            }
            try (Membership _ = new Monitor(5).follow(Membership.node(settings, Optional.of(address)))) {
                TestFarm.await(() -> out.toString().contains("\"witness\":5"));
            }
        } finally {
            thread.interrupt();
        }

        assertThat(watch.get()).isZero();
        assertThat(out.toString().lines())
                .allMatch(line -> line.startsWith("{\"nodes\":[") && line.endsWith("]}"))
                .anyMatch(line -> line.contains("\"state\":\"loading\""));
    }

    @Test
    void aNodeThatHangsIsListedAsSuch() throws InterruptedException {
        CountDownLatch released = new CountDownLatch(1);
        try (Member node = Member.embeddedNode(settings)) {
            StatusService hanging = () -> {
                Uninterruptibles.awaitUninterruptibly(released);
                return monitor.status();
            };
            hanging.installOn(node.ignite());
            List<Survey.Entry> farm = Survey.of(node.ignite(), Duration.ofSeconds(1));
            released.countDown();

            assertThat(StatusTable.of(farm)).startsWith("node embedded did not answer in 1 s\n");
        }
    }

    @Test
    void aMembersTextCannotForgeALineOrSteerTheTerminal() {
        String text = "a\nnode b\033[2J";
        NodeStatus.Device device = new NodeStatus.Device(
                "GPU-0",
                text,
                "quarantined",
                text,
                List.of("porep-2KiB", "snap-2KiB"),
                List.of("porep-2KiB"),
                new NodeStatus.Work(3, List.of(new NodeStatus.Running(text, 9, Duration.ofMillis(1500))), 1, 2),
                new NodeStatus.Counts(4, 5, 6, 7),
                new NodeStatus.Use(0.5, 0.25, 8),
                new NodeStatus.Memory(40, 30, 20, 10));
        NodeStatus status = new NodeStatus(
                "ready",
                Duration.ofHours(3),
                99,
                List.of(new NodeStatus.Pool("p", 2)),
                List.of(device),
                List.of("snap-2KiB"));

        assertThat(NodeStatus.decode(status.encode())).isEqualTo(status);
        assertThat(StatusTable.of(List.of(new Survey.Entry.Answered(text, status))))
                .hasLineCount(6)
                .doesNotContain("\033")
                .contains(
                        "quarantined: a?node b?[2J",
                        "derived keys: snap-2KiB;",
                        "porep-2KiB,[snap-2KiB] (10 bytes streams)");
    }

    @Test
    void withoutAFarmItFailsAtOnceEvenIfItShouldWatch() {
        Run run = Run.of("status", "--cluster", address, "--watch");

        assertThat(run).isEqualTo(new Run(ExitCode.FAILED, "", "sealgrid: no node answers at " + address + "\n"));
    }

    private Membership join() {
        return monitor.follow(Membership.node(settings, Optional.of(address)));
    }
}
