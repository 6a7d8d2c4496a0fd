package io.sealgrid.node.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.client.ProofClient;
import io.sealgrid.client.SubmitOptions;
import io.sealgrid.client.messages.DeviceState;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.ForgingDevice.Partition;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.host.MemoryBlock;
import io.sealgrid.proofs.internal.keys.KeyLayout;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.event.Level;

/** Who is blamed for wrong proofs, on simulated devices. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DerivedKeyBlameTest {
    private static final SubmitOptions FRESH = SubmitOptions.defaults().withReuse(false);

    private final ForgingDevice first = new ForgingDevice("GPU-0", 2);
    private final ForgingDevice second = new ForgingDevice("GPU-1", 2);
    private final List<ProvingKey> loaded = new CopyOnWriteArrayList<>();
    private final Deque<AutoCloseable> open = new ArrayDeque<>();

    @TempDir
    Path params;

    private final class Keys implements NodePlan.KeySource {
        @Override
        public ProvingKey load(CircuitId circuit, List<Device> devices) {
            return hollow(circuit, true);
        }

        @Override
        public ProvingKey loadUnderived(CircuitId circuit, List<Device> devices) {
            return hollow(circuit, false);
        }

        private ProvingKey hollow(CircuitId circuit, boolean derived) {
            KeyLayout layout = new KeyLayout(circuit.compile(), derived, false);
            VerifyingKey vk = VerifyingKey.fromBytes(ReferenceFiles.verifyingKey(circuit.toString()));
            loaded.add(layout.keyIn(MemoryBlock.allocate(layout.bytes()), vk));
            return loaded.getLast();
        }
    }

    @AfterEach
    void stop() throws Exception {
        while (!open.isEmpty()) {
            open.pop().close();
        }
        assertThat(loaded).noneMatch(key -> key.srs().memory().scope().isAlive());
        assertThat(List.of(first, second)).flatMap(ForgingDevice::events).doesNotContain("prover closed after its SRS");
    }

    @ParameterizedTest
    @CsvSource({"window-2KiB-three-partitions, false", "window-2KiB-three-partitions, true", "winning-2KiB, false"})
    void aWrongKeyIsSetAsideAndNoCardIsBlamed(String name, boolean testProof) {
        ProofJob job = ReferenceFiles.readJob(name);
        failWhen(partition -> partition.key().srs().isDerived(), first, second);
        Node node = start(job, testProof, first, second);

        assertThat(client(node, job).submit(job, FRESH).join().partitions()).hasSameSizeAs(job.partitions());

        assertThat(node.derivedKeys()).isEmpty();
        assertThat(derivedOnEachLoad()).containsExactly(true, false);
        assertThat(node.devices())
                .allMatch(device ->
                        device.state() == DeviceState.SERVING && device.counts().failed() == 0);
    }

    @Test
    void aCardThatFailsWithoutTheKeyTooGivesItBack() throws InterruptedException {
        ProofJob job = ReferenceFiles.readJob("window-2KiB");
        AtomicInteger tries = new AtomicInteger();
        failWhen(_ -> tries.incrementAndGet() <= 2, first);
        Node node = start(job, false, first);

        client(node, job).submit(job, FRESH).join();

        TestFarm.await(() -> !node.derivedKeys().isEmpty());
        assertThat(derivedOnEachLoad()).containsExactly(true, false, true);
        assertThat(node.devices().getFirst().counts().failed()).isOne();
    }

    @Test
    void oneWrongProofAfterValidOnesIsTheCardsButTwoPutTheKeyInDoubt() {
        ProofJob job = ReferenceFiles.readJob("window-2KiB");
        Node node = start(job, true, first);
        ProofClient client = client(node, job);
        AtomicInteger tries = new AtomicInteger();
        failWhen(_ -> tries.incrementAndGet() == 1, first);

        client.submit(job, FRESH).join();

        assertThat(node.derivedKeys()).containsExactly("window-2KiB");
        assertThat(derivedOnEachLoad()).containsExactly(true);
        assertThat(node.devices().getFirst().counts().failed()).isOne();

        failWhen(partition -> partition.key().srs().isDerived(), first);
        client.submit(job, FRESH).join();

        assertThat(derivedOnEachLoad()).containsExactly(true, false);
    }

    private List<Boolean> derivedOnEachLoad() {
        return loaded.stream().map(key -> key.srs().isDerived()).toList();
    }

    private static void failWhen(Predicate<Partition> fails, ForgingDevice... devices) {
        for (ForgingDevice device : devices) {
            device.onPartition(partition -> {
                if (fails.test(partition)) {
                    partition.proveWrongly();
                } else {
                    partition.prove();
                }
            });
        }
    }

    private Node start(ProofJob job, boolean testProof, Device... devices) {
        Node node = Node.start(new NodePlan(
                TestFarm::embedded,
                () -> List.of(devices),
                List.of(job.circuit()),
                new Keys(),
                SrsBudget.AUTOMATIC,
                ProverOptions.defaults(),
                Optional.empty(),
                testProof,
                TestFarm::randomBlinding,
                Level.DEBUG));
        open.push(node);
        return node;
    }

    private ProofClient client(Node node, ProofJob job) {
        ReferenceFiles.writeVerifyingKey(job.circuit().toString(), params);
        ProofClient client = TestFarm.attach(node.instanceName(), params);
        open.push(client);
        return client;
    }
}
