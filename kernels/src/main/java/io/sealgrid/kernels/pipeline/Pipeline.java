package io.sealgrid.kernels.pipeline;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.DeviceInfo;
import io.sealgrid.kernels.MemoryUse;
import io.sealgrid.kernels.PartitionProof;
import io.sealgrid.kernels.Prover;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.kernels.Span;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.groth16.Blinding;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.groth16.ProofAssembly;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.internal.concurrent.Completions;
import io.sealgrid.proofs.r1cs.Assignment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * A prover in three stages, each on its own thread: witness, device, assembly. While the device works on one partition,
 * the next one's witness is made and the last one's proof is assembled.
 *
 * <p>A partition holds one of the engine's slots from its first stage to its last, which bounds the memory. Even one
 * that has failed goes on to the device's thread, which decides when no more are on their way.
 */
public final class Pipeline implements Prover {
    private final Engine engine;
    private final String device;
    private final BlockingQueue<Engine.Slot> freeSlots;
    private final Semaphore mayPrepare;
    private final ExecutorService witnessPool;
    private final ExecutorService witnessStage;
    private final ExecutorService deviceStage;
    private final ExecutorService assemblyStage;

    /** Partitions that are submitted, and have not passed the device stage. */
    private final AtomicInteger approaching = new AtomicInteger();

    private volatile boolean closing;

    /** Becomes the owner of the engine. */
    public Pipeline(Engine engine, DeviceInfo device, ProverOptions options) {
        this.engine = engine;
        this.device = device.id();
        freeSlots = new ArrayBlockingQueue<>(engine.slots().size(), false, engine.slots());
        mayPrepare = new Semaphore(engine.maxPrepared());
        witnessPool = threads("witness", options.witnessThreads());
        witnessStage = threads("admit", 1);
        deviceStage = threads("feed", 1);
        assemblyStage = threads("assemble", 1);
    }

    @Override
    public int depth() {
        return engine.slots().size();
    }

    @Override
    public MemoryUse memory() {
        return engine.memory();
    }

    @Override
    public synchronized CompletableFuture<PartitionProof> submit(
            ProvingKey key, Assignment assignment, Blinding blinding) {
        if (closing) {
            return CompletableFuture.failedFuture(stopped());
        }
        checkArgument(
                blinding.witnessSections().stream().allMatch(key.srs()::has),
                "a blinding whose r is not 0 needs a key with b_g1");
        Partition partition = new Partition(key, blinding);
        approaching.incrementAndGet();
        witnessStage.execute(() -> makeWitness(partition, assignment));
        return partition.result;
    }

    @Override
    public void close() {
        synchronized (this) {
            if (closing) {
                return;
            }
            closing = true;
        }
        // Not ExecutorService.close, which on an interrupt drops queued stages that others wait for.
        for (ExecutorService stage : List.of(witnessStage, witnessPool, deviceStage, assemblyStage)) {
            stage.shutdown();
            Uninterruptibles.awaitTerminationUninterruptibly(stage);
        }
        engine.close();
    }

    private void makeWitness(Partition partition, Assignment assignment) {
        Engine.Slot slot = Uninterruptibles.takeUninterruptibly(freeSlots);
        mayPrepare.acquireUninterruptibly();
        attempt(partition, () -> {
            refuseIfClosing();
            long start = System.nanoTime();
            slot.prepare(partition.key, assignment, witnessPool);
            partition.spans.add(Span.since(start, "witness"));
        });
        deviceStage.execute(() -> feed(partition, slot));
    }

    private void feed(Partition partition, Engine.Slot slot) {
        boolean started = attempt(partition, () -> {
            refuseIfClosing();
            Supplier<Engine.Result> sums = slot.start(partition.blinding.witnessSections());
            assemblyStage.execute(() -> assemble(partition, slot, sums));
        });
        mayPrepare.release();
        if (!started) {
            // Not through the last stage: that may be waiting for a batch, which in turn waits for this slot.
            freeSlots.add(slot);
        }
        if (approaching.decrementAndGet() == 0) {
            engine.flush();
        }
    }

    private void assemble(Partition partition, Engine.Slot slot, Supplier<Engine.Result> sums) {
        try {
            // Even a cancelled partition waits here, since the device is still using its slot.
            Engine.Result result = sums.get();
            long start = System.nanoTime();
            Proof proof = ProofAssembly.assemble(partition.key.srs().vk(), result.sums(), partition.blinding);
            partition.spans.addAll(result.spans());
            partition.spans.add(Span.since(start, "assembly"));
            partition.result.complete(new PartitionProof(proof, List.copyOf(partition.spans), result.uploadedBytes()));
        } catch (RuntimeException | Error e) {
            fail(partition, e);
        } finally {
            freeSlots.add(slot);
        }
    }

    /** Returns whether the stage ran to its end. */
    private boolean attempt(Partition partition, Runnable stage) {
        if (partition.result.isDone()) {
            return false;
        }
        try {
            stage.run();
            return true;
        } catch (RuntimeException | Error e) {
            fail(partition, e);
            return false;
        }
    }

    private void fail(Partition partition, Throwable thrown) {
        Throwable cause = Completions.unwrap(thrown);
        boolean explained = cause instanceof InvalidInputException || cause instanceof DeviceException;
        partition.result.completeExceptionally(
                explained ? cause : new DeviceException(device + " failed: " + cause, cause));
    }

    private void refuseIfClosing() {
        if (closing) {
            throw stopped();
        }
    }

    private DeviceException stopped() {
        return new DeviceException("the prover on " + device + " has been stopped");
    }

    private ExecutorService threads(String name, int count) {
        ThreadFactory factory = Thread.ofPlatform().daemon().name(name + "-", 0).factory();
        return Executors.newFixedThreadPool(
                count,
                work -> factory.newThread(() -> {
                    engine.enterThread();
                    work.run();
                }));
    }

    /** Passed from stage to stage, so only one thread uses it at a time. */
    private static final class Partition {
        final ProvingKey key;
        final Blinding blinding;
        final List<Span> spans = new ArrayList<>();
        final CompletableFuture<PartitionProof> result = new CompletableFuture<>();

        Partition(ProvingKey key, Blinding blinding) {
            this.key = key;
            this.blinding = blinding;
        }
    }
}
