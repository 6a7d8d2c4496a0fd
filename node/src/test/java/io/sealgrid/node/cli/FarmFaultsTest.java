package io.sealgrid.node.cli;

import static io.sealgrid.node.testing.TestFarm.unique;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.client.PartitionReport;
import io.sealgrid.client.ProofClient;
import io.sealgrid.client.SectorProof;
import io.sealgrid.client.SubmitOptions;
import io.sealgrid.node.cli.SimulatedNode.Fault;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.porep.Sector;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two node processes with simulated devices, and one client that outlives all that happens to them. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FarmFaultsTest {
    private static final Sector SECTOR = TestFarm.sector("sealed-2KiB-ni");
    private static final Duration DEVICE_TIMEOUT = Duration.ofSeconds(12);

    @TempDir
    static Path folder;

    private static NodeProcess victim;
    private static NodeProcess other;
    private static ProofClient client;

    @BeforeAll
    static void startFarm() throws IOException, InterruptedException {
        ReferenceFiles.writeVerifyingKey("porep-2KiB", folder);
        List<HostAndPort> peers =
                Stream.generate(TestFarm::freeAddress).distinct().limit(2).toList();
        victim = new NodeProcess(folder, peers.getFirst(), peers, Duration.ofMillis(20), DEVICE_TIMEOUT);
        other = new NodeProcess(folder, peers.getLast(), peers, Duration.ofMillis(20), DEVICE_TIMEOUT);
        startMissingNodes();
        client = connect(NodeProcess.quickConfig(folder));
    }

    @AfterAll
    static void stopFarm() {
        victim.close();
        other.close();
        client.close();
    }

    @BeforeEach
    void mendFarm() throws IOException, InterruptedException {
        victim.lift(Fault.HOLD);
        other.lift(Fault.HOLD);
        startMissingNodes();
        awaitBothAtWork();
        victim.news();
        other.news();
    }

    @ParameterizedTest
    @CsvSource({"ERROR, out of memory", "WRONG_PROOF, its proof does not verify", "HANG, it finished nothing"})
    void aFaultyDeviceIsQuarantinedAndReturnsAndItsWorkRunsElsewhere(Fault fault, String reason) throws Exception {
        victim.inject(fault);

        SectorProof proof = client.submit(unique(SECTOR)).join();

        assertThat(proof.partitions())
                .filteredOn(partition -> partition.attempts() > 1)
                .isNotEmpty();
        victim.awaitLog("is quarantined: " + reason);
        victim.awaitLog("is serving");
        awaitBothAtWork();
    }

    @Test
    void badInputIsNotRetriedAndBlamesNoDevice() throws IOException {
        victim.inject(Fault.BAD_INPUT);

        // A retry would succeed, since the fault strikes once.
        assertThatThrownBy(client.submit(unique(SECTOR))::join).hasCauseInstanceOf(InvalidInputException.class);

        awaitBothAtWork();
        assertThat(victim.news()).doesNotContain("quarantined");
    }

    @Test
    void aSectorIsProvedOnceAndItsNamesakeAfresh() {
        Sector sector = unique(SECTOR);
        CompletableFuture<SectorProof> first = client.submit(sector);
        CompletableFuture<SectorProof> again = client.submit(sector);

        assertThat(again.join().hex()).isEqualTo(first.join().hex());
        assertThat(client.submit(unique(SECTOR)).join().partitions()).noneMatch(PartitionReport::reused);
    }

    @Test
    void aClientThatRestartsGetsThePartitionsAlreadyProved() throws IOException {
        Sector sector = unique(SECTOR);
        String first;
        try (ProofClient earlier = connect(NodeProcess.quickConfig(folder))) {
            first = earlier.submit(sector).join().hex();
        }

        SectorProof again = client.submit(sector).join();

        assertThat(again.partitions()).allMatch(PartitionReport::reused);
        assertThat(again.hex()).isEqualTo(first);
    }

    @Test
    void aClientOfAnotherVersionIsToldSo() throws IOException {
        String attribute =
                "<property name='userAttributes'><map><entry key='sealgrid.messages' value='99'/></map></property>";
        Path future = Files.writeString(
                folder.resolve("future.xml"),
                Files.readString(NodeProcess.quickConfig(folder))
                        .replaceFirst("(?=<property name=.localHost)", attribute));

        assertThatThrownBy(() -> connect(future)).hasMessageContaining("speaks version 99 of sealgrid's messages");
    }

    @Test
    void aDeadlineAndACancellationFreeTheFarm() throws Exception {
        other.inject(Fault.HOLD);
        CompletableFuture<SectorProof> cancelled = submitHeld(SubmitOptions.defaults());
        CompletableFuture<SectorProof> late =
                client.submit(unique(SECTOR), SubmitOptions.defaults().withTimeout(Duration.ofMillis(300)));

        assertThatThrownBy(late::join).hasMessageEndingWith("the deadline of 0.3 s has passed");
        cancelled.cancel(false);

        // Draining waits for every permit, and the device still holds its partition.
        assertThat(order("drain", name(victim)).out()).endsWith("is drained\n");
        assertThat(victim.news()).doesNotContain("quarantined");
        assertThat(order("device", "resume", name(victim)).status()).isZero();
    }

    @Test
    void aFaultThatNeedsANewProcessEndsTheNodeAndNotTheSector() throws Exception {
        victim.inject(Fault.FATAL);

        assertThat(client.submit(unique(SECTOR)).join().partitions()).hasSize(13);

        assertThat(victim.process().waitFor()).isEqualTo(1);
        assertThat(victim.news()).contains("needs a new process: illegal address");
    }

    @Test
    void aClientOutlivesTheWholeFarmAndKeepsWhatWasFinished() throws Exception {
        AtomicInteger verified = new AtomicInteger();
        CompletableFuture<SectorProof> pending =
                submitHeld(SubmitOptions.defaults().withProgress(progress -> verified.set(progress.verified())));
        TestFarm.await(() -> verified.get() >= 9);

        other.close();
        victim.close();
        victim.lift(Fault.HOLD);
        victim.start();

        assertThat(nodesOf(pending.join()))
                .contains(name(victim))
                .filteredOn(name(other)::equals)
                .hasSizeGreaterThanOrEqualTo(9);
        victim.awaitReady();
    }

    @Test
    void aKilledNodesPartitionsRunElsewhere() throws Exception {
        CompletableFuture<SectorProof> pending = submitHeld(SubmitOptions.defaults());

        victim.close();

        assertThat(nodesOf(pending.join())).containsOnly(name(other));
    }

    @Test
    void aFrozenNodesPartitionsRunElsewhereAndTheHalvesFindEachOtherAgain() throws Exception {
        CompletableFuture<SectorProof> pending = submitHeld(SubmitOptions.defaults());

        victim.signal("STOP");
        assertThat(nodesOf(pending.join())).containsOnly(name(other));
        while (!order("device", "resume", "nobody").err().contains("has [" + name(other) + "]")) {
            Thread.sleep(500);
        }
        victim.lift(Fault.HOLD);
        victim.signal("CONT");

        awaitBothAtWork();
        assertThat(victim.news() + other.news()).contains("joined the farm again");
    }

    @Test
    void sigtermLetsRunningWorkFinish() throws Exception {
        CompletableFuture<SectorProof> pending = submitHeld(SubmitOptions.defaults());

        victim.signal("TERM");
        victim.awaitLog("stopping");
        victim.lift(Fault.HOLD);

        assertThat(nodesOf(pending.join())).contains(name(victim));
        assertThat(victim.process().waitFor()).isZero();
    }

    @Test
    void drainingWaitsForRunningWorkAndSparesTheLastNode() throws Exception {
        CompletableFuture<SectorProof> pending = submitHeld(SubmitOptions.defaults());
        CompletableFuture<Run> drain =
                CompletableFuture.supplyAsync(() -> order("drain", name(victim)), Thread::startVirtualThread);
        victim.awaitLog("is told to drain");
        assertThat(drain).isNotDone();

        victim.lift(Fault.HOLD);

        assertThat(drain.join().out()).isEqualTo("device GPU-simulated of node " + name(victim) + " is drained\n");
        assertThat(nodesOf(pending.join())).contains(name(victim));
        assertThat(nodesOf(client.submit(unique(SECTOR)).join())).containsOnly(name(other));
        Run refused = order("drain", name(other));
        assertThat(refused.status()).isEqualTo(1);
        assertThat(refused.err()).contains("is the last that serves porep-2KiB");
        assertThat(order("drain", name(other), "--force").out()).endsWith("is drained\n");

        CompletableFuture<SectorProof> waiting = client.submit(unique(SECTOR));
        assertThat(order("device", "pause", name(victim), "GPU-sim").out()).endsWith("is paused\n");
        assertThat(waiting).isNotDone();
        assertThat(order("device", "resume", name(victim)).out()).endsWith("is serving\n");
        assertThat(nodesOf(waiting.join())).containsOnly(name(victim));
        assertThat(order("device", "resume", name(other)).status()).isZero();
    }

    /** Returns once the victim's device has a partition, which it keeps until the hold is lifted. */
    private static CompletableFuture<SectorProof> submitHeld(SubmitOptions options)
            throws IOException, InterruptedException {
        victim.inject(Fault.HOLD);
        CompletableFuture<SectorProof> pending = client.submit(unique(SECTOR), options);
        victim.awaitLog("holding a partition");
        return pending;
    }

    private static ProofClient connect(Path config) {
        return ProofClient.builder(folder)
                .testParams(true)
                .config(config)
                .cluster(victim.address.toString(), other.address.toString())
                .connect();
    }

    private static Run order(Object... command) {
        Stream<Object> farm = Stream.of("--cluster=" + name(other), "--config=" + folder.resolve("quick.xml"));
        return Run.of(Stream.concat(Stream.of(command), farm).toArray());
    }

    private static void startMissingNodes() throws IOException, InterruptedException {
        List<NodeProcess> missing =
                Stream.of(victim, other).filter(node -> !node.isAlive()).toList();
        for (NodeProcess node : missing) {
            node.start();
        }
        for (NodeProcess node : missing) {
            node.awaitReady();
        }
    }

    private static void awaitBothAtWork() {
        while (nodesOf(client.submit(unique(SECTOR)).join()).stream().distinct().count() < 2) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(500));
        }
    }

    private static List<String> nodesOf(SectorProof proof) {
        return proof.partitions().stream().map(PartitionReport::node).toList();
    }

    private static String name(NodeProcess node) {
        return node.address.toString();
    }
}
