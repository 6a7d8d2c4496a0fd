package io.sealgrid.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.HostAndPort;
import com.google.protobuf.ByteString;
import io.sealgrid.client.cluster.ClusterSettings;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.gateway.wire.AwaitProofResponse.Status;
import io.sealgrid.node.gateway.wire.ProveResponse;
import io.sealgrid.node.monitoring.Monitor;
import io.sealgrid.node.server.HollowKeys;
import io.sealgrid.node.server.Node;
import io.sealgrid.node.server.SrsBudget;
import io.sealgrid.node.testing.Browser;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.GatewayClient;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** An operator's day at the console, in Chromium, on a farm of two nodes behind a gateway. */
@Timeout(value = 400, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ConsolePageTest {
    private static final String TOKEN = "0123456789abcdef";
    private static final String MARKUP = "=<img id=planted src=x onerror=alert(1)>\"'&amp;";
    private static final List<CircuitId> CIRCUITS = List.of(TestFarm.CIRCUIT, CircuitId.parse("window-2KiB"));

    private final HostAndPort first = TestFarm.freeAddress();
    private final HostAndPort listen = TestFarm.freeAddress();
    private final HostAndPort page = TestFarm.freeAddress();

    @TempDir
    Path folder;

    @Test
    void everyPageAndActionWorksThroughTheLossOfANodeAndOfTheFarm() throws Exception {
        Browser.require();
        CIRCUITS.forEach(circuit -> ReferenceFiles.writeVerifyingKey(circuit.toString(), folder));
        Path token = Files.writeString(folder.resolve("token"), "\uFEFF" + TOKEN + "\r\n");
        String cluster = "--cluster=" + first;
        try (Background console = new Background("console", "--listen=" + page, "--token-file=" + token, cluster);
                Browser browser = new Browser(folder)) {
            console.awaitListening(page);
            browser.open("http://" + page + "/");
            browser.sees("No node answers at " + first);
            try (Node node = startNode();
                    NodeProcess doomed = new NodeProcess(
                            folder, TestFarm.freeAddress(), List.of(first), Duration.ofMillis(1), Duration.ofHours(1));
                    Background gateway = new Background(
                            "gateway",
                            "--listen=" + listen,
                            "--params=" + folder,
                            "--test-params",
                            "--state=" + folder.resolve("state"),
                            cluster);
                    GatewayClient curio = new GatewayClient(listen.toString())) {
                doomed.inject(SimulatedNode.Fault.HOLD);
                doomed.start();
                doomed.awaitReady();
                gateway.awaitListening(listen);
                browser.sees("Nothing is wrong", "3 of 3", "gateway@", "a journal");

                logInAndDrain(browser, node.name());
                Future<ProveResponse> sector =
                        curio.prove(GatewayClient.sealed("sealed-2KiB", 5).setRequestId(MARKUP));
                doomed.awaitLog("holding a partition");
                cancelAWaitingPoSt(browser, curio);
                loseANode(browser, doomed, node.name());
                assertThat(sector.get().getResult().getStatus()).isEqualTo(Status.COMPLETED);
                findJobs(browser, curio);
                downloadUsage(browser);
                browser.press("Log out");
                browser.sees("Log in");
            }
            browser.sees("The console has lost the farm", "This page is from");
            browser.photograph("lost");
            try (Node _ = startNode()) {
                browser.sees("Live", "No front end is up");
                lookWithoutAToken(browser, cluster);
            }
            assertThat(browser.errors()).isEmpty();
        }
    }

    private static void lookWithoutAToken(Browser browser, String cluster) throws InterruptedException {
        HostAndPort address = TestFarm.freeAddress();
        try (Background console = new Background("console", "--listen=" + address, cluster)) {
            console.awaitListening(address);
            browser.open("http://" + address + "/#/devices?q=GPU-1");
            browser.sees("Read-only", "GPU-1", "serving");
            browser.seesNo("GPU-0");
            assertThat(browser.count("button")).isZero();
        }
        browser.sees("The console's server does not answer.");
    }

    private Node startNode() {
        Monitor monitor = new Monitor(1);
        Node node = Node.start(TestFarm.plan(
                () -> monitor.follow(
                        Membership.node(new ClusterSettings(Optional.empty(), List.of(first)), Optional.of(first))),
                CIRCUITS,
                new HollowKeys(),
                SrsBudget.AUTOMATIC,
                ProverOptions.defaults(),
                new ForgingDevice("GPU-0", 3),
                new ForgingDevice("GPU-1", 3)));
        monitor.follow(node);
        return node;
    }

    private static void logInAndDrain(Browser browser, String node) throws InterruptedException, IOException {
        browser.press("Devices");
        browser.press("Pause GPU-1 of " + node);
        browser.sees("The console's token");
        browser.type("wrong", Keys.ENTER);
        browser.sees("That is not the token.");
        browser.type(Keys.chord(Keys.CONTROL, "a"), TOKEN, Keys.ENTER);
        browser.sees("Pause GPU-1 of " + node + "?");
        browser.press("Pause");
        browser.sees("paused");
        browser.press("Drain node " + node);
        browser.sees("Drain node " + node + "?");
        browser.press("Drain");
        browser.sees("No other device serves window-2KiB.");
        browser.photograph("last-device");
        browser.press("Drain anyway");
        browser.sees("drained");
    }

    private static void cancelAWaitingPoSt(Browser browser, GatewayClient curio) throws Exception {
        Future<ProveResponse> post = curio.prove(GatewayClient.request("window-2KiB"));
        browser.press("Overview");
        browser.sees("No device serves window-2KiB, and 1 job waits for it.");
        browser.press("Jobs");
        browser.sees("no device serves window-2KiB", "proving", MARKUP);
        browser.photograph("jobs");
        browser.press("Cancel job");
        browser.sees("Cancel Window PoSt f01000?");
        browser.press("Cancel the job");
        browser.sees("cancelled by the console");
        assertThat(post.get().getResult().getStatus()).isEqualTo(Status.CANCELLED);
    }

    private static void loseANode(Browser browser, NodeProcess doomed, String other)
            throws InterruptedException, IOException {
        doomed.close();
        browser.press("Overview");
        browser.sees("Node " + doomed.address + " left the farm", "No device serves porep-2KiB, and 1 job waits");
        browser.photograph("overview");
        assertThat(browser.count("time-chart canvas")).isEqualTo(2);
        browser.press("Devices");
        browser.sees("gone");
        browser.photograph("devices");
        browser.press("Resume GPU-1 of " + other);
        browser.sees("Resume GPU-1 of " + other + "?");
        browser.press("Resume");
        browser.seesNo("paused");
        browser.press("Resume node " + other);
        browser.sees("Resume node " + other + "?");
        browser.press("Resume");
        browser.seesNo("drained");
    }

    private void findJobs(Browser browser, GatewayClient curio) throws Exception {
        String cause = curio.prove(GatewayClient.sealed("sealed-2KiB", 5)
                        .setSectorNumber(8)
                        .setVanillaProof(ByteString.copyFromUtf8("{}")))
                .get()
                .getResult()
                .getErrorMessage();
        browser.press("Jobs");
        browser.sees("f01000/8");
        browser.type("/");
        browser.type("f01000/1");
        browser.seesNo("f01000/8");
        assertThat(browser.url()).endsWith("#/jobs?q=f01000%2F1");
        browser.press("Download CSV");
        assertThat(downloaded("sealgrid-jobs.csv")).hasSize(2).last().asString().contains(",\"'=<img id=planted ");
        browser.press("PoRep f01000/1");
        browser.sees(MARKUP, "1 failed attempt", "GPU-simulated", "is out of reach", "try 2", "ntt");
        assertThat(browser.count("#planted")).isZero();
        browser.photograph("job");

        browser.open("about:blank");
        browser.open("http://" + page + "/#/jobs?state=failed");
        browser.press("PoRep f01000/8");
        browser.sees("None has reached a device.", cause.substring(1));
    }

    private void downloadUsage(Browser browser) throws InterruptedException, IOException {
        browser.press("Usage");
        browser.sees("for 1 miner", "f01000");
        browser.photograph("usage");
        browser.press("By kind");
        browser.seesNo("f01000");
        browser.press("Download CSV");
        assertThat(downloaded("sealgrid-usage.csv"))
                .startsWith("day,miner,kind,proofs,failed,gpu_seconds")
                .anyMatch(line -> line.matches(".{10},f01000,porep,1,[01],0.004"));
    }

    private List<String> downloaded(String name) throws InterruptedException, IOException {
        Path file = folder.resolve(name);
        TestFarm.await(() -> file.toFile().length() > 0);
        return Files.readAllLines(file);
    }
}
