package io.sealgrid.node.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sealgrid.client.PartitionReport;
import io.sealgrid.client.ProofClient;
import io.sealgrid.client.SectorProof;
import io.sealgrid.node.cli.SimulatedNode.Fault;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.testing.TestFarm;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Drops a node's packets. A process cannot change its namespaces, so the test runs in a child. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CutLinkTest {
    private static final List<String> ISOLATED =
            List.of("unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc");

    private final List<Process> started = new ArrayList<>();

    @AfterEach
    void stop() {
        started.forEach(Process::destroyForcibly);
    }

    @Test
    void aCutOffNodesPartitionsRunElsewhereAndItReturnsWithItsLink(@TempDir Path folder) throws Exception {
        assumeTrue(
                isolated(List.of("sh", "-c", "ip link add farm type bridge && nft add table ip cuts"))
                                .waitFor()
                        == 0,
                "needs ip, nft and the right to make namespaces");

        Process child = isolated(NodeProcess.java(
                folder, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", Scene.class.getName(), folder.toString()));

        String output = new String(child.getInputStream().readAllBytes(), UTF_8);
        assertThat(child.waitFor()).as(output).isZero();
    }

    private Process isolated(List<String> command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder("env").redirectErrorStream(true);
        builder.command().addAll(ISOLATED);
        builder.command().addAll(command);
        builder.environment().merge("PATH", ":/usr/sbin:/sbin", String::concat);
        started.add(builder.start());
        return started.getLast();
    }

    static final class Scene {
        private Scene() {}

        static void main(String[] args) {
            try (NamespaceFarm farm = new NamespaceFarm(Path.of(args[0]), 2, Duration.ofMillis(20))) {
                play(farm);
            } catch (Exception | AssertionError failure) {
                failure.printStackTrace(System.out);
                System.exit(ExitCode.FAILED);
            }
            System.exit(ExitCode.OK);
        }

        private static void play(NamespaceFarm farm) throws Exception {
            farm.start();
            ProofClient client = farm.connect();
            farm.awaitWhole(client);
            NodeProcess other = farm.nodes.getFirst();
            NodeProcess victim = farm.nodes.getLast();
            victim.inject(Fault.HOLD);
            CompletableFuture<SectorProof> pending = client.submit(TestFarm.unique(TestFarm.sector("sealed-2KiB-ni")));
            victim.awaitLog("holding a partition");

            farm.network.cut(1, List.of(NamespaceNetwork.address(0), NamespaceNetwork.CLIENTS));

            assertThat(pending.join().partitions())
                    .anyMatch(partition -> partition.attempts() > 1)
                    .extracting(PartitionReport::node)
                    .containsOnly(other.address.toString());
            long pid = victim.process().pid();
            victim.lift(Fault.HOLD);
            farm.network.mend();
            farm.awaitWhole(client);
            assertThat(victim.process().pid()).as("it kept its process").isEqualTo(pid);
        }
    }
}
