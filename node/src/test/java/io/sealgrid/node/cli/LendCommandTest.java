package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.HostAndPort;
import io.sealgrid.client.cluster.ClusterSettings;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.client.messages.DeviceState;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.node.server.DeviceSnapshot;
import io.sealgrid.node.server.Node;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.TestFarm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The commands around one node with two simulated cards and a state folder. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LendCommandTest {
    private final HostAndPort address = TestFarm.freeAddress();
    private final ForgingDevice first = new ForgingDevice("GPU-0", 1);

    @TempDir
    Path folder;

    private Node node;

    @BeforeEach
    void start() {
        ClusterSettings settings = new ClusterSettings(Optional.empty(), List.of(address));
        node = Node.start(
                TestFarm.plan(
                        () -> Membership.node(settings, Optional.of(address)),
                        (circuit, _) -> TestFarm.hollowKey(circuit),
                        TestFarm::randomBlinding,
                        first,
                        new ForgingDevice("GPU-1", 1)),
                folder.resolve("faults"),
                Optional.of(folder.resolve("orders")));
    }

    @AfterEach
    void stop() {
        node.close();
    }

    @Test
    void theCommandRunsOnlyOnceTheCardIsFreeAndGetsItsArgumentsAsTheyAre() throws InterruptedException {
        Path seen = folder.resolve("seen");
        Path freed = folder.resolve("freed");
        first.onProverClose(() -> freed.toFile().mkdir());
        String script = "test -d \"$1\" && echo \"$CUDA_VISIBLE_DEVICES $3 $4 $5\" >\"$2\"; exit 7";

        Run run = device("lend", "GPU-0", "--", "sh", "-c", script, "sh", freed, seen, "--force", "--", "$HOME *");

        assertThat(run).isEqualTo(new Run(7, "", "device GPU-0 of node %s is lent%n".formatted(address)));
        assertThat(seen).hasContent("GPU-0 --force -- $HOME *");
        await(DeviceState.SERVING);
    }

    @Test
    void theLastDeviceIsPausedWithAWarningAndLentOnlyByForce() throws InterruptedException {
        Path ran = folder.resolve("ran");
        assertThat(device("pause", "GPU-1").err()).isEmpty();

        Run refused = device("lend", "GPU-0", "--", "touch", ran);
        assertThat(refused.status()).isEqualTo(1);
        assertThat(refused.err()).contains("no other device serves porep-2KiB; --force");
        assertThat(first.events()).isEmpty();
        assertThat(ran).doesNotExist();

        assertThat(device("lend", "--force", "--", "touch", ran).status()).isZero();
        assertThat(ran).exists();
        await(DeviceState.SERVING);
        assertThat(node.devices().getLast().state()).isEqualTo(DeviceState.PAUSED);

        Run paused = device("pause");
        assertThat(paused.status()).isZero();
        assertThat(paused.err()).contains("warning: no device serves porep-2KiB now");
    }

    @Test
    void aLoanOutlivesItsLenderAndTheNodeButNotItsCommand() throws IOException, InterruptedException {
        Path log = folder.resolve("log");
        List<String> words = NodeProcess.java(folder, "-XX:TieredStopAtLevel=1", Main.class.getName(), "device");
        words.addAll(List.of("lend", "--cluster=" + address, node.name(), "GPU-0", "--"));
        words.addAll(List.of("sh", "-c", "echo $$; exec sleep 120"));
        Process lender = new ProcessBuilder(words).redirectError(log.toFile()).start();
        String pid = lender.inputReader().readLine();
        assertThat(pid).as(Files.readString(log)).isNotNull();
        ProcessHandle command = ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
        AtomicInteger touches = new AtomicInteger();
        try {
            lender.destroyForcibly().waitFor();
            first.onRoomCheck(touches::incrementAndGet);
            restart();

            assertThat(device("resume").err()).contains("once it is no longer lent to process " + pid);
            assertThat(card().state()).isEqualTo(DeviceState.PAUSED);
            assertThat(card().reason()).isEqualTo("lent to process " + pid);
            assertThat(touches).hasValue(0);
        } finally {
            command.destroyForcibly();
        }
        await(DeviceState.SERVING);
        assertThat(folder.resolve("orders")).isEmptyDirectory();
    }

    @Test
    void aPauseOutlivesARestartAndItsEndToo() {
        device("pause", "GPU-0");
        restart();
        assertThat(node.devices())
                .extracting(DeviceSnapshot::state)
                .containsExactly(DeviceState.PAUSED, DeviceState.SERVING);

        assertThat(device("resume").out()).contains("GPU-0 of node %s is serving".formatted(address));
        restart();
        assertThat(card().state()).isEqualTo(DeviceState.SERVING);
    }

    @Test
    void aCardThatIsStillFullAfterTheLoanIsTriedAgain() throws InterruptedException {
        first.onRoomCheck(() -> {
            throw new DeviceException("out of memory");
        });

        device("lend", "GPU-0", "--", "true");
        await(DeviceState.QUARANTINED);
        first.onRoomCheck(() -> {});

        await(DeviceState.SERVING);
    }

    @Test
    void aLoanThatCannotBeKeptOrHasNoCommandDoesNothing() throws IOException {
        Path ran = folder.resolve("ran");
        Files.delete(folder.resolve("orders"));

        assertThat(device("lend", "GPU-0", "--", "touch", ran).err()).contains("cannot write to its state folder");
        assertThat(device("lend", "GPU-0", "touch", ran).status()).isEqualTo(2);
        assertThat(device("lend", "GPU-0", "--").err()).contains("then -- and the command");

        assertThat(ran).doesNotExist();
        assertThat(first.events()).isEmpty();
    }

    private void restart() {
        stop();
        start();
    }

    private DeviceSnapshot card() {
        return node.devices().getFirst();
    }

    private void await(DeviceState state) throws InterruptedException {
        TestFarm.await(() -> card().state() == state);
    }

    private Run device(String verb, Object... rest) {
        return Run.of(Stream.concat(Stream.of("device", verb, "--cluster", address, node.name()), Stream.of(rest))
                .toArray());
    }
}
