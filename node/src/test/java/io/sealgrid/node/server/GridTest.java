package io.sealgrid.node.server;

import static io.sealgrid.node.testing.TestFarm.unique;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.client.FarmException;
import io.sealgrid.client.FarmFullException;
import io.sealgrid.client.PartitionReport;
import io.sealgrid.client.Priority;
import io.sealgrid.client.Progress;
import io.sealgrid.client.ProofClient;
import io.sealgrid.client.SectorProof;
import io.sealgrid.client.Stage;
import io.sealgrid.client.SubmitOptions;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.ForgingDevice.Partition;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.porep.Sector;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A client and two nodes, over TCP, with simulated devices. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class GridTest {
    private static final Sector ONE_PARTITION = TestFarm.sector("sealed-2KiB");
    private static final Sector THIRTEEN_PARTITIONS = TestFarm.sector("sealed-2KiB-ni");
    private static final VerifyingKey VK = VerifyingKey.fromBytes(ReferenceFiles.verifyingKey("porep-2KiB"));
    private static final ForgingDevice FIRST = new ForgingDevice("GPU-first", 6);
    private static final ForgingDevice SECOND = new ForgingDevice("GPU-second", 6);
    private static final TestFarm FARM = new TestFarm();

    @TempDir
    static Path params;

    private static ProofClient client;

    private final BlockingQueue<Partition> held = new LinkedBlockingQueue<>();

    @BeforeAll
    static void startFarm() {
        ReferenceFiles.writeVerifyingKey("porep-2KiB", params);
        ReferenceFiles.writeVerifyingKey("porep-8MiB", params);
        FARM.addNode(FIRST);
        FARM.addNode(SECOND);
        client = FARM.connect(params);
    }

    @AfterAll
    static void stopFarm() {
        client.close();
        FARM.close();
    }

    @BeforeEach
    void mendDevices() {
        onEveryDevice(Partition::prove);
    }

    @Test
    void spreadsASectorOverBothNodesAndJoinsItInOrder() throws InterruptedException {
        onEveryDevice(held::add);
        CompletableFuture<SectorProof> pending = client.submit(unique(THIRTEEN_PARTITIONS));
        // More wait at once than the nodes have threads for jobs, and they finish in another order.
        take(13).reversed().forEach(Partition::prove);

        SectorProof proof = pending.join();

        assertThat(proof.partitions().stream()
                        .collect(groupingBy(PartitionReport::node, counting()))
                        .values())
                .containsExactlyInAnyOrder(6L, 7L);
        assertThat(proof.bytes()).hasSize(13 * Proof.BYTES);
        Verifier verifier = new Verifier(VK);
        for (int k = 0; k < 13; k++) {
            Proof part = Proof.fromBytes(Arrays.copyOfRange(proof.bytes(), k * Proof.BYTES, (k + 1) * Proof.BYTES));
            assertThat(verifier.verify(part, THIRTEEN_PARTITIONS.statement().publicInputs(k)))
                    .as("partition %d", k)
                    .isTrue();
        }
    }

    @Test
    void reportsTheDeviceAndItsStages() {
        PartitionReport report =
                client.submit(unique(ONE_PARTITION)).join().partitions().getFirst();

        assertThat(report.device()).isIn("GPU-first", "GPU-second");
        assertThat(report.uploadedBytes()).isEqualTo(ForgingDevice.UPLOADED_BYTES);
        assertThat(report.stages()).extracting(Stage::lane).containsExactly("cpu", "copy", "kernel", "kernel");
        assertThat(report.stages().getFirst().duration()).hasMillis(3);
    }

    @Test
    void tellsOfEveryPartitionEvenIfTheListenerThrows() {
        List<Progress> told = new CopyOnWriteArrayList<>();
        SubmitOptions options = SubmitOptions.defaults().withProgress(progress -> {
            told.add(progress);
            if (progress.verified() == 5) {
                throw new IllegalStateException("thrown on purpose by a test's listener");
            }
        });

        client.submit(unique(THIRTEEN_PARTITIONS), options).join();

        assertThat(told)
                .isEqualTo(IntStream.rangeClosed(0, 13)
                        .mapToObj(done -> new Progress(done, 13))
                        .toList());
    }

    @Test
    void cancellingReachesTheDevicesAndFreesThem() throws InterruptedException {
        onEveryDevice(held::add);
        for (int round = 0; round < 2; round++) {
            CompletableFuture<SectorProof> pending = client.submit(unique(THIRTEEN_PARTITIONS));
            List<Partition> partitions = take(13);

            pending.cancel(false);

            partitions.forEach(GridTest::assertCancelled);
        }
    }

    @Test
    void closingCancelsWhatIsUnfinished() throws InterruptedException {
        onEveryDevice(held::add);
        ProofClient other = FARM.attach(params);
        CompletableFuture<SectorProof> pending = other.submit(unique(ONE_PARTITION));
        Partition partition = held.take();

        other.close();

        assertThat(pending).isCancelled();
        assertCancelled(partition);
        assertThatIllegalStateException().isThrownBy(() -> other.submit(unique(ONE_PARTITION)));
    }

    @Test
    void aDamagedPathIsBadInputAndNamesItsPlace() {
        List<Assignment> partitions = new ArrayList<>(THIRTEEN_PARTITIONS.partitions());
        List<Fr> advice = new ArrayList<>(partitions.get(3).advice());
        advice.set(advice.size() - 1, Fr.ONE);
        partitions.set(3, new Assignment(partitions.get(3).inputs(), advice));

        AtomicInteger tries = new AtomicInteger();
        onEveryDevice(partition -> {
            if (partition.assignment().equals(partitions.get(3))) {
                tries.incrementAndGet();
            }
            partition.solveAndProve();
        });

        assertFailure(client.submit(new Sector(THIRTEEN_PARTITIONS.statement(), partitions)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith("partition 3, challenge 1: ")
                .hasMessageContaining("comm_c");
        assertThat(tries).hasValue(1);
        assertThat(FIRST.events()).as("no device is blamed").isEmpty();
        assertThat(SECOND.events()).isEmpty();
    }

    @Test
    void saysWhatTheNodesServeWhenNoneHasTheCircuit() {
        assertFailure(client.submit(TestFarm.sector("sealed-8MiB")))
                .isInstanceOf(FarmException.class)
                .hasMessageStartingWith("no node serves porep-8MiB")
                .hasMessageContaining("node %s serves only porep-2KiB", FARM.address());
    }

    @Test
    void namesANodeWhoseKeyDiffers(@TempDir Path otherParams) throws IOException {
        VerifyingKey other = new VerifyingKey(
                VK.betaG1(), VK.betaG1(), VK.betaG2(), VK.gammaG2(), VK.deltaG1(), VK.deltaG2(), VK.ic());
        Files.write(ReferenceFiles.writeVerifyingKey("porep-2KiB", otherParams), other.toBytes());

        try (ProofClient stranger = FARM.attach(otherParams)) {
            assertFailure(stranger.submit(unique(ONE_PARTITION)))
                    .isInstanceOf(FarmException.class)
                    .hasMessageContaining("node %s has a key for porep-2KiB that differs", FARM.address());
        }
    }

    @Test
    void aMissingVerifyingKeyIsBadInput(@TempDir Path empty) {
        try (ProofClient keyless = FARM.attach(empty)) {
            assertFailure(keyless.submit(unique(ONE_PARTITION)))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining(".vk");
        }
    }

    @Test
    void inputsThatAreNotTheStatementsAreBadInput() {
        assertFailure(client.submit(new Sector(
                        THIRTEEN_PARTITIONS.statement(),
                        THIRTEEN_PARTITIONS.partitions().reversed())))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageEndingWith("its public inputs are not those of the sector");
    }

    @Test
    void aSectorThatTwoClientsSubmitAtOnceIsProvedOnce() throws InterruptedException {
        onEveryDevice(held::add);
        Sector sector = unique(THIRTEEN_PARTITIONS);
        try (ProofClient other = FARM.attach(params)) {
            CompletableFuture<SectorProof> first = client.submit(sector);
            List<Partition> partitions = take(13);
            CompletableFuture<SectorProof> second = other.submit(sector);
            // Content of its own is served meanwhile, so the second client's earlier partitions have had their turn.
            CompletableFuture<SectorProof> namesake = other.submit(unique(ONE_PARTITION));
            held.take().prove();
            assertThat(namesake.join().partitions()).noneMatch(PartitionReport::reused);

            partitions.forEach(Partition::prove);

            assertThat(second.join().hex()).isEqualTo(first.join().hex());
            assertThat(second.join().partitions()).allMatch(PartitionReport::reused);
            assertThat(held).isEmpty();
        }
    }

    @Test
    void aNewClientGetsThePartitionsThatWereProvedForTheOldOne() throws InterruptedException {
        onEveryDevice(held::add);
        Sector sector = unique(THIRTEEN_PARTITIONS);
        AtomicInteger verified = new AtomicInteger();
        List<Partition> partitions;
        try (ProofClient old = FARM.attach(params)) {
            var _ = old.submit(
                    sector, SubmitOptions.defaults().withProgress(progress -> verified.set(progress.verified())));
            partitions = take(13);
            partitions.subList(0, 5).forEach(Partition::prove);
            TestFarm.await(() -> verified.get() == 5);
        }
        partitions.subList(5, 13).forEach(GridTest::assertCancelled);
        onEveryDevice(Partition::prove);

        assertThat(client.submit(sector).join().partitions())
                .filteredOn(PartitionReport::reused)
                .hasSize(5);
    }

    @Test
    void theSameNameWithOtherContentOrWithoutReuseIsProvedAfresh() {
        Sector sector = unique(ONE_PARTITION);
        String first = client.submit(sector).join().hex();

        assertThat(client.submit(sector).join().hex()).isEqualTo(first);
        assertThat(client.submit(unique(ONE_PARTITION)).join().hex()).isNotEqualTo(first);
        assertThat(client.submit(sector, SubmitOptions.defaults().withReuse(false))
                        .join()
                        .hex())
                .isNotEqualTo(first);
    }

    @Test
    void aDeadlineFailsTheSectorAndFreesTheDevice() throws InterruptedException {
        onEveryDevice(held::add);

        CompletableFuture<SectorProof> late =
                client.submit(unique(ONE_PARTITION), SubmitOptions.defaults().withTimeout(Duration.ofSeconds(3)));

        assertCancelled(held.take());
        assertFailure(late).isInstanceOf(FarmException.class).hasMessage("the deadline of 3.0 s has passed");
    }

    @Test
    void aFullFarmPushesBackButNotOnMoreUrgentWork() throws InterruptedException {
        onEveryDevice(held::add);
        try (ProofClient small = ProofClient.builder(params)
                .testParams(true)
                .maxPending(13)
                .cluster(FARM.address())
                .connect()) {
            CompletableFuture<SectorProof> accepted = small.submit(unique(THIRTEEN_PARTITIONS));

            assertFailure(small.submit(unique(ONE_PARTITION))).isInstanceOf(FarmFullException.class);
            CompletableFuture<SectorProof> urgent =
                    small.submit(unique(ONE_PARTITION), SubmitOptions.defaults().withPriority(Priority.HIGH));
            take(14).forEach(Partition::prove);
            CompletableFuture.allOf(accepted, urgent).join();
            onEveryDevice(Partition::prove);
            assertThat(small.submit(unique(ONE_PARTITION)).join().partitions()).hasSize(1);
        }
    }

    @Test
    void aNodeThatJoinsTakesWaitingWorkAndOneThatLeavesHandsItBack() throws InterruptedException {
        onEveryDevice(held::add);
        List<CompletableFuture<SectorProof>> pending =
                List.of(client.submit(unique(THIRTEEN_PARTITIONS)), client.submit(unique(THIRTEEN_PARTITIONS)));
        List<Partition> admitted = take(2 * 8);
        ForgingDevice visitor = new ForgingDevice("GPU-visitor", 6);
        visitor.onPartition(held::add);
        try (Node _ = FARM.addNode(visitor)) {
            take(8);
        }

        onEveryDevice(Partition::prove);
        admitted.forEach(Partition::prove);

        assertThat(pending.stream().flatMap(sector -> sector.join().partitions().stream()))
                .hasSize(26)
                .extracting(PartitionReport::device)
                .containsOnly("GPU-first", "GPU-second");
    }

    private List<Partition> take(int count) throws InterruptedException {
        List<Partition> taken = new ArrayList<>();
        while (taken.size() < count) {
            taken.add(held.take());
        }
        return taken;
    }

    private static void onEveryDevice(Consumer<Partition> behaviour) {
        FIRST.onPartition(behaviour);
        SECOND.onPartition(behaviour);
    }

    private static void assertCancelled(Partition partition) {
        assertThatThrownBy(partition.result()::join).isInstanceOf(CancellationException.class);
    }

    private static AbstractThrowableAssert<?, ?> assertFailure(CompletableFuture<SectorProof> pending) {
        return assertThatThrownBy(pending::join).cause();
    }
}
