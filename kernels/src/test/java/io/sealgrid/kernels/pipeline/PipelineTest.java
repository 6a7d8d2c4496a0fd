package io.sealgrid.kernels.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.DeviceInfo;
import io.sealgrid.kernels.MemoryUse;
import io.sealgrid.kernels.PartitionProof;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.kernels.cpu.CpuDevice;
import io.sealgrid.kernels.cpu.CpuSums;
import io.sealgrid.kernels.setup.TestSetup;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.gadgets.Numbers;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.groth16.TestKey;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.host.Placement;
import io.sealgrid.proofs.host.Workers;
import io.sealgrid.proofs.params.Progress;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.r1cs.CircuitBuilder;
import io.sealgrid.proofs.r1cs.Witness;
import io.sealgrid.proofs.r1cs.WitnessSolver;
import java.lang.foreign.Arena;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PipelineTest {
    private static final TestKey SECRETS = TestKey.fromLabel("pipeline");
    private static final ProvingKey KEY = oneByte();
    private static final int TOO_WIDE = 256;
    private static final int FAILS_TO_START = 255;

    private final BatchingEngine engine = new BatchingEngine();
    private final Pipeline pipeline =
            new Pipeline(engine, new DeviceInfo("test", "test", 0, false), ProverOptions.defaults());

    private static ProvingKey oneByte() {
        CircuitBuilder circuit = new CircuitBuilder();
        Numbers.inputBits(circuit, Byte.SIZE);
        return TestSetup.generate(
                circuit.build("byte"), SECRETS, new CpuDevice(), Placement.FIRST_TOUCH, Progress.NONE);
    }

    @Test
    void morePartitionsThanSlotsAreProvedInOrderAndInBatches() {
        try (pipeline) {
            List<CompletableFuture<PartitionProof>> proofs =
                    IntStream.range(0, 7).mapToObj(this::submit).toList();
            engine.open.complete(true);

            IntStream.range(0, 7).forEach(value -> assertValid(value, proofs.get(value)));
            assertThat(engine.batches).containsExactly(List.of(0, 1), List.of(2, 3), List.of(4, 5), List.of(6));
        }
    }

    @Test
    void badAndCancelledPartitionsNeverReachTheDeviceAndHoldNothingUp() {
        try (pipeline) {
            CompletableFuture<PartitionProof> good = submit(1);
            submit(2).cancel(false);
            List<CompletableFuture<PartitionProof>> bad =
                    IntStream.range(0, 5).mapToObj(_ -> submit(TOO_WIDE)).toList();
            engine.open.complete(true);

            assertValid(1, good);
            assertThatThrownBy(bad.getLast()::join).hasCauseInstanceOf(InvalidInputException.class);
            assertThat(engine.batches).containsExactly(List.of(1));
        }
    }

    @Test
    void noMorePartitionsArePreparedThanTheEngineAllowsEvenAfterFailures() throws InterruptedException {
        try (pipeline) {
            // Either kind would use up the allowance, if it kept its share.
            List<CompletableFuture<PartitionProof>> bad = IntStream.of(
                            TOO_WIDE, TOO_WIDE, FAILS_TO_START, FAILS_TO_START)
                    .mapToObj(this::submit)
                    .toList();
            List<CompletableFuture<PartitionProof>> good =
                    IntStream.range(0, 5).mapToObj(this::submit).toList();
            engine.entered.join();
            while (engine.prepared.get() < engine.maxPrepared() || !engine.preparerIsHeldBack()) {
                Thread.sleep(1);
            }
            engine.open.complete(true);

            IntStream.range(0, 5).forEach(value -> assertValid(value, good.get(value)));
            assertThat(bad).allMatch(CompletableFuture::isCompletedExceptionally);
            assertThat(engine.mostPrepared).hasValue(engine.maxPrepared());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void closingFinishesWhatTheDeviceHasAndFailsTheRest(boolean interrupted) throws InterruptedException {
        List<CompletableFuture<PartitionProof>> proofs =
                IntStream.range(0, 6).mapToObj(this::submit).toList();
        engine.entered.join();
        Thread closer = Thread.ofPlatform().start(pipeline::close);
        while (!submit(0).isCompletedExceptionally()) {
            Thread.sleep(1);
        }
        if (interrupted) {
            closer.interrupt();
        }
        engine.open.complete(true);
        closer.join();

        assertValid(0, proofs.getFirst());
        assertThat(proofs.subList(1, 6)).allMatch(proof -> proof.exceptionNow() instanceof DeviceException);
        assertThat(engine.closed).isTrue();
    }

    private CompletableFuture<PartitionProof> submit(int value) {
        return pipeline.submit(KEY, new Assignment(List.of(Fr.of(value)), List.of()), SECRETS.blinding());
    }

    private static void assertValid(int value, CompletableFuture<PartitionProof> proof) {
        assertThat(new Verifier(KEY.srs().vk()).verify(proof.join().proof(), List.of(Fr.of(value))))
                .isTrue();
    }

    /** Waits until it is opened, and holds results back for batches of two. */
    private static final class BatchingEngine implements Engine {
        final CompletableFuture<Boolean> entered = new CompletableFuture<>();
        final CompletableFuture<Boolean> open = new CompletableFuture<>();
        final List<List<Integer>> batches = new CopyOnWriteArrayList<>();
        final AtomicInteger prepared = new AtomicInteger();
        final AtomicInteger mostPrepared = new AtomicInteger();
        volatile boolean closed;

        private final CompletableFuture<Thread> preparer = new CompletableFuture<>();
        private volatile boolean solving;
        private final List<Slot> slots = List.of(new HeldSlot(), new HeldSlot(), new HeldSlot());
        private final Map<Integer, Runnable> held = new LinkedHashMap<>();

        @Override
        public List<Slot> slots() {
            return slots;
        }

        @Override
        public int maxPrepared() {
            return slots.size() - 1;
        }

        @Override
        public MemoryUse memory() {
            return new MemoryUse(0, 0, 0);
        }

        @Override
        public void flush() {
            if (!held.isEmpty()) {
                batches.add(List.copyOf(held.keySet()));
                held.values().forEach(Runnable::run);
                held.clear();
            }
        }

        @Override
        public void close() {
            closed = true;
        }

        /** Whether it waits for the pipeline, and not for a witness. */
        boolean preparerIsHeldBack() {
            return preparer.join().getState() == Thread.State.WAITING && !solving;
        }

        private final class HeldSlot implements Slot {
            private final Witness witness = Witness.allocate(KEY.circuit(), Arena.ofAuto());

            @Override
            public void prepare(ProvingKey key, Assignment assignment, Executor witnessPool) {
                preparer.complete(Thread.currentThread());
                solving = true;
                mostPrepared.accumulateAndGet(prepared.incrementAndGet(), Math::max);
                try {
                    WitnessSolver.solve(key.circuit(), assignment, witness, witnessPool);
                } catch (RuntimeException e) {
                    prepared.decrementAndGet();
                    throw e;
                } finally {
                    solving = false;
                }
            }

            @Override
            public Supplier<Result> start(List<Section> sections) {
                int value = witness.value(1).toBigInteger().intValueExact();
                if (value == FAILS_TO_START) {
                    prepared.decrementAndGet();
                    throw new DeviceException("the partition did not start");
                }
                entered.complete(true);
                open.join();
                CompletableFuture<Result> result = new CompletableFuture<>();
                held.put(
                        value,
                        () -> result.complete(new Result(
                                CpuSums.of(KEY.srs(), witness, sections, new Workers(1), _ -> {}), List.of(), 0)));
                if (held.size() == 2) {
                    flush();
                }
                prepared.decrementAndGet();
                return result::join;
            }
        }
    }
}
