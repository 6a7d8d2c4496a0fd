package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.net.HostAndPort;
import io.sealgrid.client.ProofClient;
import io.sealgrid.client.SectorProof;
import io.sealgrid.client.internal.jobs.Submitter;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.gateway.wire.AwaitProofResponse;
import io.sealgrid.node.gateway.wire.ProveResponse;
import io.sealgrid.node.server.HollowKeys;
import io.sealgrid.node.server.Node;
import io.sealgrid.node.server.ProvedPartition;
import io.sealgrid.node.server.SrsBudget;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.ForgingDevice.Partition;
import io.sealgrid.node.testing.GatewayClient;
import io.sealgrid.node.testing.JsonKeys;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 240, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class JobsCommandTest {
    private static final CircuitId SNAP = CircuitId.parse("snap-2KiB");

    private final TestFarm farm = new TestFarm();

    @TempDir
    Path folder;

    @Test
    void showsAndCancelsTheJobsOfAGatewayAndOfAJavaClient() throws Exception {
        Stream.of("porep-2KiB", "snap-2KiB", "window-2KiB")
                .forEach(circuit -> ReferenceFiles.writeVerifyingKey(circuit, folder));
        ForgingDevice device = new ForgingDevice("GPU-0", 3);
        BlockingQueue<Partition> held = new LinkedBlockingQueue<>();
        BlockingQueue<ProvedPartition> logged = new LinkedBlockingQueue<>();
        device.onPartition(held::add);
        HostAndPort listen = TestFarm.freeAddress();
        Node node = farm.addNode(membership -> TestFarm.plan(
                membership,
                List.of(TestFarm.CIRCUIT, SNAP),
                new HollowKeys(),
                SrsBudget.AUTOMATIC,
                ProverOptions.defaults(),
                device));
        node.onProved(logged::add);
        try (farm;
                Background gateway = new Background(
                        "gateway",
                        "--listen=" + listen,
                        "--cluster=" + farm.address(),
                        "--params=" + folder,
                        "--test-params",
                        "--state=" + folder.resolve("state"));
                GatewayClient curio = new GatewayClient(listen.toString());
                ProofClient application = farm.attach(folder)) {
            gateway.awaitListening(listen);
            Future<ProveResponse> update = curio.prove(GatewayClient.request("snap-2KiB")
                    .setRequestId("=cmd|\033[2J")
                    .setMinerId(1234)
                    .setSectorNumber(77));
            held.take().fail(new DeviceException("out of memory"));
            held.take().prove();
            assertThat(update.get().getResult().getStatus()).isEqualTo(AwaitProofResponse.Status.COMPLETED);
            assertThat(logged.take())
                    .extracting(ProvedPartition::job, ProvedPartition::submitter)
                    .containsExactly("f01234/77", Submitter.named("gateway"));

            Future<ProveResponse> unserved = curio.prove(GatewayClient.request("window-2KiB"));
            CompletableFuture<SectorProof> own = application.submit(TestFarm.sector("sealed-2KiB"));
            Partition running = held.take();
            JsonNode unfinished = json("jobs");
            JsonNode window = withKind(unfinished, "window");

            assertThat(unfinished.at("/jobs")).hasSize(2);
            assertThat(JsonKeys.of(window))
                    .isEqualTo("id kind circuit miner sector request submitter state reason partitions_done partitions"
                            + " submitted started ended gpu_seconds");
            assertThat(words(window, "state", "reason", "miner", "sector"))
                    .containsExactly("waiting", "no device serves window-2KiB", "f01000", "null");
            assertThat(words(withKind(unfinished, "porep"), "state", "submitter", "miner", "sector"))
                    .containsExactly("proving", Submitter.named("java"), "f01000", "1");
            assertThat(run("status").out())
                    .contains("front end " + Submitter.named("gateway"), "window waiting 1, proving 0, oldest ");

            String id = window.at("/id").asText();
            assertThat(run("jobs", "cancel", id.substring(0, 8)).out()).isEqualTo("job " + id + " is cancelled\n");
            assertThat(unserved.get().getResult().getStatus()).isEqualTo(AwaitProofResponse.Status.CANCELLED);
            running.prove();
            own.join();

            Run csv = run("jobs", "--all", "--miner=t01234", "--since=2h", "--csv");
            assertThat(csv.out().lines().toList())
                    .hasSize(2)
                    .last()
                    .asString()
                    .contains(",snap,snap-2KiB,f01234,77,'=cmd|?[2J,", ",proved,,1,1,");
            assertThat(csv.err()).contains(Submitter.named("gateway") + " since ", "(no journal)");
            String shown = run(
                            "jobs", "show", csv.out().lines().toList().getLast().substring(0, 36))
                    .out();
            assertThat(shown)
                    .doesNotContain("\033")
                    .containsSubsequence("GPU-0", "failed: ", "out of memory", "proved");
            assertThat(Files.exists(folder.resolve("state/journal.db"))).isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --since=2       | "2" is not a length of time
            --since=-1h     | "-1h" is not a length of time
            --json --csv    | --json does not go with --csv
            --miner=x       | "x" is not a miner id
            --all show 1234 | --all cannot come before 'show' or 'cancel'
            """)
    void aMistakeIsNamedBeforeTheFarmIsJoined(String arguments, String message) {
        Run run = Run.of((Object[]) ("jobs " + arguments + " --cluster=" + TestFarm.freeAddress()).split(" ", -1));

        assertThat(run.err()).contains(message);
        assertThat(run.status()).isEqualTo(2);
    }

    private Run run(String... args) {
        Run run = Run.of(Stream.concat(Stream.of(args), Stream.of("--cluster=" + farm.address()))
                .toArray());
        assertThat(run.status()).as(run.err()).isZero();
        return run;
    }

    private JsonNode json(String command) throws Exception {
        return new ObjectMapper().readTree(run(command, "--json").out());
    }

    private static JsonNode withKind(JsonNode list, String kind) {
        return list.at("/jobs")
                .valueStream()
                .filter(job -> job.at("/kind").asText().equals(kind))
                .findFirst()
                .orElseThrow();
    }

    private static List<String> words(JsonNode job, String... keys) {
        return Stream.of(keys).map(key -> job.required(key).asText()).toList();
    }
}
