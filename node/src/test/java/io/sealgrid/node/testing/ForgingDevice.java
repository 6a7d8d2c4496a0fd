package io.sealgrid.node.testing;

import static com.google.common.base.Preconditions.checkArgument;
import static io.sealgrid.proofs.curve.Group.G1;
import static io.sealgrid.proofs.curve.Group.G2;

import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.DeviceInfo;
import io.sealgrid.kernels.MemoryUse;
import io.sealgrid.kernels.PartitionProof;
import io.sealgrid.kernels.Prover;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.kernels.Span;
import io.sealgrid.proofs.curve.FixedPoints;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.groth16.Blinding;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.TestKey;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Witness;
import io.sealgrid.proofs.r1cs.WitnessSolver;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** A simulated device that forges valid proofs from the test key's secrets, so that tests need no SRS. */
public final class ForgingDevice implements Device {
    public static final long UPLOADED_BYTES = 1 << 30;
    public static final MemoryUse MEMORY = new MemoryUse(3L << 30, 2L << 30, 0);
    private static final TestKey SECRETS = TestKey.fromLabel("test");
    private static final TestKey SELF_TEST_SECRETS = TestKey.fromLabel("self-test");
    private static final Point ALPHA = G1.generator().times(SECRETS.alpha());
    private static final Map<VerifyingKey, FixedPoints> INPUT_POINTS = new ConcurrentHashMap<>();

    /** A partition that has reached the device, whose fate is up to the test. */
    public record Partition(
            ProvingKey key, Assignment assignment, Blinding blinding, CompletableFuture<PartitionProof> result) {
        boolean isSelfTest() {
            return !key.srs().vk().alphaG1().equals(ALPHA);
        }

        public void fail(DeviceException failure) {
            result.completeExceptionally(failure);
        }

        /** A well-formed proof of nothing. */
        public void proveWrongly() {
            answer(new Proof(G1.generator(), G2.generator(), G1.generator()));
        }

        public void prove() {
            answer(forge(assignment.inputs()));
        }

        /** Runs the real witness solver first, as a real device does. */
        public void solveAndProve() {
            try (Arena arena = Arena.ofShared()) {
                WitnessSolver.solve(key.circuit(), assignment, Witness.allocate(key.circuit(), arena), Runnable::run);
                prove();
            } catch (RuntimeException failure) {
                result.completeExceptionally(failure);
            }
        }

        public void answer(Proof proof) {
            long now = System.nanoTime();
            List<Span> spans = List.of(
                    new Span(Span.Lane.CPU, "witness", now - 9_000_000, now - 6_000_000),
                    new Span(Span.Lane.COPY, "upload", now - 6_000_000, now - 5_000_000),
                    new Span(Span.Lane.KERNEL, "ntt", now - 4_000_000, now - 2_000_000),
                    new Span(Span.Lane.KERNEL, "ntt", now - 2_000_000, now));
            result.complete(new PartitionProof(proof, spans, UPLOADED_BYTES));
        }

        /** With A = scale and B = s, the verifier's equation asks for C = (scale s - alpha beta - gamma inputs) / delta. */
        public Proof forge(List<Fr> inputs) {
            VerifyingKey vk = key.srs().vk();
            TestKey secrets = isSelfTest() ? SELF_TEST_SECRETS : SECRETS;
            FixedPoints inputPoints = INPUT_POINTS.computeIfAbsent(
                    vk, _ -> new FixedPoints(G1, vk.ic().subList(1, vk.ic().size())));
            Point inputSum = vk.ic().getFirst().plus(inputPoints.combine(inputs));
            Fr rest = blinding.scale().times(blinding.s()).minus(secrets.alpha().times(secrets.beta()));
            Point c = G1.generator()
                    .times(rest)
                    .plus(inputSum.times(secrets.gamma()).negate())
                    .times(secrets.delta().inverse());
            return new Proof(
                    G1.generator().times(blinding.scale()), G2.generator().times(blinding.s()), c);
        }
    }

    private final DeviceInfo info;
    private final int depth;
    private final List<String> events = new CopyOnWriteArrayList<>();
    private final List<ProverOptions> startedWith = new CopyOnWriteArrayList<>();
    private volatile Consumer<Partition> behaviour = Partition::prove;

    private volatile Consumer<Partition> selfTest = Partition::prove;
    private volatile Consumer<List<String>> starting = _ -> {};
    private volatile Runnable closing = () -> {};
    private volatile Runnable checkingRoom = () -> {};

    public ForgingDevice(String id, int depth) {
        this.info = new DeviceInfo(id, "simulated", 4L << 30, true);
        this.depth = depth;
    }

    public void onPartition(Consumer<Partition> newBehaviour) {
        behaviour = newBehaviour;
    }

    public void onSelfTest(Consumer<Partition> newBehaviour) {
        selfTest = newBehaviour;
    }

    /** Runs inside each {@code start}, with the names of the circuits. */
    public void onProverStart(Consumer<List<String>> action) {
        starting = action;
    }

    /** Runs inside {@code requireRoom}, and inside each {@code start}. */
    public void onRoomCheck(Runnable action) {
        checkingRoom = action;
    }

    /** Runs inside each prover's {@code close}. */
    public void onProverClose(Runnable action) {
        closing = action;
    }

    public List<ProverOptions> startedWith() {
        return List.copyOf(startedWith);
    }

    /** What has been closed so far, and whether the SRS was still there. */
    public List<String> events() {
        return List.copyOf(events);
    }

    @Override
    public DeviceInfo info() {
        return info;
    }

    @Override
    public void requireRoom(List<Circuit> circuits, ProverOptions options) {
        checkingRoom.run();
    }

    @Override
    public Prover start(List<ProvingKey> keys, ProverOptions options) {
        checkingRoom.run();
        starting.accept(keys.stream().map(key -> key.circuit().name()).toList());
        startedWith.add(options);
        MemorySegment.Scope srs = keys.getFirst().srs().memory().scope();
        return new Prover() {
            @Override
            public int depth() {
                return depth;
            }

            @Override
            public MemoryUse memory() {
                return MEMORY;
            }

            @Override
            public CompletableFuture<PartitionProof> submit(ProvingKey key, Assignment assignment, Blinding blinding) {
                checkArgument(keys.contains(key) && srs.isAlive(), "the prover has no key for %s", key.circuit());
                Partition partition = new Partition(key, assignment, blinding, new CompletableFuture<>());
                (partition.isSelfTest() ? selfTest : behaviour).accept(partition);
                return partition.result();
            }

            @Override
            public void close() {
                closing.run();
                events.add(srs.isAlive() ? "prover closed" : "prover closed after its SRS");
            }
        };
    }

    @Override
    public void exponentiate(Group group, MemorySegment points, LongConsumer pointsDone) {
        throw new UnsupportedOperationException("a simulated device makes no SRS");
    }

    @Override
    public void close() {
        events.add("device closed");
    }
}
