package io.sealgrid.node.server;

import static io.sealgrid.node.testing.TestFarm.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.client.FarmDevice;
import io.sealgrid.client.FarmException;
import io.sealgrid.client.Priority;
import io.sealgrid.client.ProofClient;
import io.sealgrid.client.SectorProof;
import io.sealgrid.client.SubmitOptions;
import io.sealgrid.client.messages.Request;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.internal.device.DeviceSupervisor;
import io.sealgrid.node.internal.srs.ServedKey;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.ForgingDevice.Partition;
import io.sealgrid.node.testing.Pace;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A node that serves all four kinds of proof on simulated devices, as its clients see it. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SeveralCircuitsTest {
    private static final ProofJob POREP = ReferenceFiles.readJob("sealed-2KiB");
    private static final ProofJob LONG_POREP = ReferenceFiles.readJob("sealed-2KiB-ni");
    private static final ProofJob SNAP = ReferenceFiles.readJob("snap-2KiB");
    private static final ProofJob WINDOW = ReferenceFiles.readJob("window-2KiB");
    private static final ProofJob WINNING = ReferenceFiles.readJob("winning-2KiB");
    private static final List<CircuitId> ALL =
            Stream.of(POREP, SNAP, WINDOW, WINNING).map(ProofJob::circuit).toList();

    /** Room for PoRep or for the two others, beside Winning PoSt. */
    private static final SrsBudget TIGHT = new SrsBudget(OptionalLong.of(SrsBudget.AUTOMATIC.leastFor(ALL)), Set.of());

    private static final SrsBudget AMPLE = new SrsBudget(OptionalLong.of(1L << 40), Set.of());
    private static final SubmitOptions FRESH = SubmitOptions.defaults().withReuse(false);

    private final ForgingDevice first = new ForgingDevice("GPU-0", 1);
    private final ForgingDevice second = new ForgingDevice("GPU-1", 1);
    private final HollowKeys keys = new HollowKeys();
    private final BlockingQueue<Partition> held = new LinkedBlockingQueue<>();
    private final Deque<AutoCloseable> open = new ArrayDeque<>();

    @TempDir
    Path params;

    @BeforeEach
    void writeKeys() {
        ALL.forEach(circuit -> ReferenceFiles.writeVerifyingKey(circuit.toString(), params));
    }

    @AfterEach
    void stop() throws Exception {
        while (!open.isEmpty()) {
            open.pop().close();
        }
        assertThat(keys.inMemory()).isEmpty();
        for (ForgingDevice device : List.of(first, second)) {
            assertThat(device.events()).doesNotContain("prover closed after its SRS");
        }
    }

    @Test
    void aSeededMixFromTwoClientsIsProvedWithinTheBudgetWithoutAFault() {
        Stream.of(first, second)
                .forEach(device -> device.onPartition(new Pace(Duration.ofMillis(5), Partition::prove)));
        Node node = start(TIGHT, first, second);
        List<ProofClient> clients = List.of(client(node), client(node));
        List<ProofJob> kinds = List.of(POREP, LONG_POREP, SNAP, SNAP, WINDOW, WINNING);
        Random random = new Random(1);

        List<CompletableFuture<SectorProof>> pending = new ArrayList<>();
        for (int i = 0; i < 30; i++) {
            pending.add(clients.get(random.nextInt(2)).submit(kinds.get(random.nextInt(kinds.size())), FRESH));
            if (i >= 6) {
                pending.get(i - 6).join();
            }
        }

        assertThat(pending)
                .flatMap(proof -> proof.join().partitions())
                .allMatch(partition -> partition.attempts() == 1);
        assertThat(keys.loads).containsAll(ALL).containsOnlyOnce(WINNING.circuit());
        assertThat(keys.peakBytes()).isLessThanOrEqualTo(TIGHT.bytes().orElseThrow());
    }

    @Test
    void anSrsInUseOnAnotherDeviceIsEvictedOnlyOnceThatHasFinished() throws InterruptedException {
        hold(POREP, first, second);
        Node node = start(TIGHT, first, second);
        ProofClient client = client(node);
        CompletableFuture<SectorProof> running = client.submit(POREP, FRESH);
        Partition partition = held.take();

        CompletableFuture<SectorProof> window = client.submit(WINDOW, FRESH);
        await(() -> first.events().size() + second.events().size() == 1);
        assertThat(keys.inMemory()).containsExactly(POREP.circuit(), WINNING.circuit());
        partition.prove();

        assertThat(running.join().partitions().getFirst().attempts()).isOne();
        window.join();
        assertThat(keys.inMemory()).containsExactlyInAnyOrder(WINDOW.circuit(), WINNING.circuit());
    }

    @Test
    void anEndlessQueueOfOneKindStarvesNoOther() throws InterruptedException {
        first.onPartition(new Pace(Duration.ofMillis(10), Partition::prove));
        Node node = start(TIGHT, first);
        ProofClient sealer = client(node);
        AtomicInteger sealed = new AtomicInteger();
        for (int i = 0; i < 4; i++) {
            submitForEver(sealer, sealed);
        }
        await(() -> sealed.get() > 0);

        client(node).submit(SNAP, FRESH).join();
        sealer.submit(SNAP, FRESH).join();

        int before = sealed.get();
        await(() -> sealed.get() > before + 4);
    }

    @Test
    void windowGoesBeforeOlderWorkOfHighPriorityAndIsNotPushedBackByIt() throws InterruptedException {
        first.onPartition(held::add);
        Node node = start(AMPLE, first);
        ProofClient client = ProofClient.builder(params)
                .testParams(true)
                .maxPending(13)
                .attachTo(node.instanceName())
                .connect();
        open.push(client);
        CompletableFuture<SectorProof> sealing = client.submit(LONG_POREP, FRESH.withPriority(Priority.HIGH));
        List<Partition> admitted = List.of(held.take(), held.take());

        CompletableFuture<SectorProof> window = client.submit(WINDOW, FRESH.withPriority(Priority.LOW));
        await(() -> place(client, POREP) != FarmDevice.Place.DEVICE);
        admitted.forEach(Partition::prove);

        Partition next = held.take();
        assertThat(circuitOf(next)).isEqualTo(WINDOW.circuit());
        first.onPartition(Partition::prove);
        next.prove();
        window.join();
        assertThat(sealing.join().partitions()).allMatch(partition -> partition.attempts() == 1);
        assertThat(keys.loads).as("both stay in host memory").isEqualTo(ALL);
    }

    @Test
    void aChangeIsDroppedIfTheDeviceHasSinceTakenMoreUrgentWork() throws InterruptedException {
        hold(WINDOW, first);
        ProofClient client = client(start(AMPLE, first));
        client.evictSrs(SNAP.circuit()).join();
        CompletableFuture<Void> begun = new CompletableFuture<>();
        CompletableFuture<Void> mayEnd = new CompletableFuture<>();
        keys.loading = _ -> {
            begun.complete(null);
            mayEnd.join();
        };
        CompletableFuture<SectorProof> update = client.submit(SNAP, FRESH);
        begun.join();
        CompletableFuture<SectorProof> window = client.submit(WINDOW, FRESH);
        Partition running = held.take();

        mayEnd.complete(null);
        client.loadSrs(SNAP.circuit()).join();
        FarmDevice.Place afterLoad = place(client, WINDOW);
        running.prove();

        assertThat(afterLoad).isEqualTo(FarmDevice.Place.DEVICE);
        CompletableFuture.allOf(update, window).join();
    }

    @Test
    void windowOvertakesAChangeThatIsStillWaitingForTheDevice() throws InterruptedException {
        first.onPartition(held::add);
        Node node = start(AMPLE, first);
        ProofClient sealer = client(node);
        CompletableFuture<SectorProof> sealing = sealer.submit(POREP, FRESH);
        Partition admitted = held.take();
        CompletableFuture<SectorProof> update = sealer.submit(SNAP, FRESH.withPriority(Priority.HIGH));
        await(() -> place(sealer, POREP) != FarmDevice.Place.DEVICE);

        CompletableFuture<SectorProof> window = client(node).submit(WINDOW, FRESH);
        await(() -> node.devices().getFirst().waitingClients() == 2);
        admitted.prove();

        Partition next = held.take();
        assertThat(circuitOf(next)).isEqualTo(WINDOW.circuit());
        first.onPartition(Partition::prove);
        next.prove();
        CompletableFuture.allOf(sealing, update, window).join();
    }

    @Test
    void winningIsProvedBesideAFullDeviceAndWhileThatChangesItsCircuit() throws InterruptedException {
        hold(POREP, first);
        ProofClient client = client(start(AMPLE, first));
        CompletableFuture<SectorProof> sealing = client.submit(LONG_POREP, FRESH);
        List<Partition> admitted = List.of(held.take(), held.take());

        client.submit(WINNING).join();
        assertThat(admitted).noneMatch(partition -> partition.result().isDone());

        CompletableFuture<Boolean> changing = new CompletableFuture<>();
        CompletableFuture<Boolean> changed = new CompletableFuture<>();
        first.onProverStart(_ -> {
            changing.complete(true);
            changed.join();
        });
        sealing.cancel(false);
        CompletableFuture<SectorProof> snap = client.submit(SNAP);
        changing.join();
        client.submit(WINNING).join();
        changed.complete(true);
        snap.join();
    }

    @Test
    void winningRunsOnTwoNodesAndNeedsOnlyOneOfThem() throws InterruptedException {
        hold(WINNING, first, second);
        TestFarm farm = new TestFarm();
        open.push(farm);
        for (ForgingDevice device : List.of(first, second)) {
            farm.addNode(membership -> TestFarm.plan(
                    membership, List.of(WINNING.circuit()), keys, AMPLE, ProverOptions.defaults(), device));
        }
        ProofClient client = farm.attach(params);
        open.push(client);

        for (boolean earlierWins : List.of(true, false)) {
            CompletableFuture<SectorProof> pending = client.submit(WINNING);
            List<Partition> copies = List.of(held.take(), held.take());
            assertThat(copies.getFirst().key()).isNotSameAs(copies.getLast().key());

            copies.get(earlierWins ? 0 : 1).prove();

            assertThat(pending.join().partitions().getFirst().attempts()).isOne();
            await(() -> copies.get(earlierWins ? 1 : 0).result().isCancelled());
        }
    }

    @Test
    void theTwoProversShareTheDevicesMemoryLimitAndAPauseStopsBoth() {
        ProverOptions limited = new ProverOptions(OptionalLong.of(15L << 30), 1);
        DevicePool pool = new DevicePool(Optional.empty());
        open.push(pool);
        pool.open(TestFarm.plan(TestFarm::embedded, ALL, keys, AMPLE, limited, first));
        DeviceSupervisor supervisor = pool.supervisors().getFirst();

        supervisor.obey(Request.Action.PAUSE).join();
        assertThat(first.events()).containsExactly("prover closed", "prover closed");
        supervisor.obey(Request.Action.RESUME).join();

        ProverOptions rest = new ProverOptions(OptionalLong.of((15L << 30) - ForgingDevice.MEMORY.deviceBytes()), 1);
        assertThat(first.startedWith()).containsExactly(limited, rest, limited, rest);
        assertThat(pool.snapshots().getFirst().resident()).containsExactly("porep-2KiB", "winning-2KiB");
    }

    @Test
    void anOperatorLoadsAndEvictsButDisplacesNoWork() throws InterruptedException {
        hold(POREP, first);
        ProofClient client = client(start(TIGHT, first));
        CompletableFuture<SectorProof> running = client.submit(POREP, FRESH);
        Partition partition = held.take();

        assertFails(client.evictSrs(POREP.circuit()), "node embedded is using porep-2KiB");
        assertFails(client.evictSrs(WINNING.circuit()), "always keeps winning-2KiB loaded");
        assertFails(client.loadSrs(SNAP.circuit()), "has no room for snap-2KiB");
        assertThat(client.loadSrs(POREP.circuit()).join()).isZero();
        partition.prove();
        running.join();

        assertThat(client.loadSrs(SNAP.circuit()).join()).isEqualTo(ServedKey.bytesOf(SNAP.circuit()));
        assertThat(place(client, SNAP)).isEqualTo(FarmDevice.Place.HOST);
        assertThat(place(client, POREP)).isEqualTo(FarmDevice.Place.DISK);
        client.submit(SNAP).join();
        assertThat(client.evictSrs(SNAP.circuit()).join()).isEqualTo(ServedKey.bytesOf(SNAP.circuit()));
        assertThat(client.evictSrs(SNAP.circuit()).join()).isZero();
        assertThat(keys.inMemory()).containsExactly(WINNING.circuit());
    }

    @Test
    void anSrsThatWillNotLoadFailsItsJobsWithTheCauseAndNoOthers() {
        Node node = start(TIGHT, first);
        ProofClient client = client(node);
        keys.loading = circuit -> {
            if (circuit.equals(SNAP.circuit())) {
                throw new InvalidInputException("the file is damaged");
            }
        };

        assertFails(client.submit(SNAP), "cannot load snap-2KiB: the file is damaged");

        client.submit(POREP).join();
        assertThat(node.devices().getFirst().counts().failed()).isZero();
        keys.loading = _ -> {};
        client.loadSrs(SNAP.circuit()).join();
        client.submit(SNAP).join();
    }

    @Test
    void aProverThatWillNotStartIsTriedAgainBeforeItFailsAJob() {
        ProofClient client = client(start(AMPLE, first));
        AtomicInteger tries = new AtomicInteger();
        first.onProverStart(circuits -> {
            if (circuits.contains("snap-2KiB")) {
                tries.incrementAndGet();
                throw new DeviceException("out of memory");
            }
        });

        assertFails(client.submit(SNAP), "cannot load snap-2KiB: out of memory");

        assertThat(tries).hasValue(2);
        client.submit(POREP).join();
    }

    private void submitForEver(ProofClient client, AtomicInteger done) {
        var _ = client.submit(POREP, FRESH).thenRun(() -> {
            done.incrementAndGet();
            submitForEver(client, done);
        });
    }

    /** The devices keep that job's kind of partition for the test, and prove the others. */
    private void hold(ProofJob kind, ForgingDevice... devices) {
        for (ForgingDevice device : devices) {
            device.onPartition(partition -> {
                if (circuitOf(partition).equals(kind.circuit())) {
                    held.add(partition);
                } else {
                    partition.prove();
                }
            });
        }
    }

    private Node start(SrsBudget budget, ForgingDevice... devices) {
        Node node = Node.start(TestFarm.plan(TestFarm::embedded, ALL, keys, budget, ProverOptions.defaults(), devices));
        open.push(node);
        return node;
    }

    private ProofClient client(Node node) {
        ProofClient client = TestFarm.attach(node.instanceName(), params);
        open.push(client);
        return client;
    }

    private static CircuitId circuitOf(Partition partition) {
        return CircuitId.parse(partition.key().circuit().name());
    }

    private static FarmDevice.Place place(ProofClient client, ProofJob job) {
        return client.devices()
                .getFirst()
                .circuits()
                .get(ALL.indexOf(job.circuit()))
                .place();
    }

    private static void assertFails(CompletableFuture<?> result, String reason) {
        assertThatThrownBy(result::join)
                .cause()
                .isInstanceOf(FarmException.class)
                .hasMessageContaining(reason);
    }
}
