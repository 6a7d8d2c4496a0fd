package io.sealgrid.kernels.internal.prover;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.sealgrid.kernels.MemoryUse;
import io.sealgrid.kernels.host.Numa;
import io.sealgrid.kernels.internal.circuit.WitnessFeed;
import io.sealgrid.kernels.internal.driver.Gpu;
import io.sealgrid.kernels.internal.driver.GpuEvent;
import io.sealgrid.kernels.internal.driver.RightOfWay;
import io.sealgrid.kernels.internal.driver.Session;
import io.sealgrid.kernels.internal.driver.Timeline;
import io.sealgrid.kernels.internal.msm.ScalarSource;
import io.sealgrid.kernels.pipeline.Engine;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.host.Placement;
import io.sealgrid.proofs.internal.keys.KeyLayout;
import io.sealgrid.proofs.r1cs.Assignment;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Proves on one GPU with memory that is all allocated at the start.
 *
 * <p>A partition's own stages are queued as soon as it arrives. Its bit sums wait for a batch, whose partitions
 * share their additions and one pass over a streamed SRS.
 */
public final class CudaEngine implements Engine {
    /** The kernels of proofs this short, such as Winning PoSt's, overtake those of other provers on the card. */
    private static final int MAX_URGENT_LOG2_DOMAIN = 20;

    /** One partition is being uploaded and one prepared; a third evens out the host's pace. */
    private static final int MAX_PREPARED = 3;

    /** Pinned memory for what a partition uploads. */
    private record Upload(MemorySegment witness, MemorySegment masks) {}

    private final Session session;
    private final Timeline.Streams streams;
    private final MemoryPlan.Layout layout;
    private final MemoryUse memory;
    private final MemoryPlan.Choice choice;
    private final Runnable moveNearDevice;
    private final Map<ProvingKey, ProofSchedule> schedules = new HashMap<>();
    private final List<Slot> slots = new ArrayList<>();
    private final List<Partition> batch = new ArrayList<>();

    /** Partitions take these in turn, as they are prepared. */
    private final Queue<Upload> uploads = new ArrayDeque<>();

    /** The device's one witness buffer is no longer read. */
    private final GpuEvent witnessFree;

    public CudaEngine(Gpu gpu, List<ProvingKey> keys, MemoryPlan plan, MemoryPlan.Choice choice) {
        Numa numa = Numa.ofHost();
        OptionalInt node = numa.nodeOfPciDevice(gpu.card().pciBusId());
        moveNearDevice = () -> node.ifPresent(numa::bindCurrentThread);
        memory = plan.use(choice);
        this.choice = choice;
        session = new Session(gpu);
        try {
            streams = new Timeline.Streams(
                    session, keys.stream().allMatch(key -> key.circuit().log2Domain() <= MAX_URGENT_LOG2_DOMAIN));
            witnessFree = session.newEvent();
            Placement nearDevice = numa.placementOn(node.stream().boxed().toList());
            layout = plan.allocate(choice, session, bytes -> session.pinnedMemory(bytes, nearDevice));
            for (ProvingKey key : keys) {
                ProofSchedule schedule = requireNonNull(layout.schedules().get(KeyLayout.of(key)));
                session.pin(key.srs().memory());
                schedule.load(streams.compute(), key.srs());
                schedules.put(key, schedule);
            }
            long witnessBytes = keys.stream()
                    .mapToLong(key -> WitnessFeed.hostBytes(key.circuit()))
                    .max()
                    .orElseThrow();
            layout.slots().forEach(buffers -> slots.add(new CudaSlot(buffers, nearDevice)));
            long maskBytes = layout.slots().getFirst().masks().bytes();
            while (uploads.size() < maxPrepared()) {
                MemorySegment pinned = session.pinnedMemory(witnessBytes + maskBytes, nearDevice);
                uploads.add(new Upload(pinned.asSlice(0, witnessBytes), pinned.asSlice(witnessBytes)));
            }
            streams.compute().finish();
        } catch (RuntimeException | Error e) {
            session.close();
            throw e;
        }
    }

    @Override
    public List<Slot> slots() {
        return slots;
    }

    @Override
    public int maxPrepared() {
        return Math.min(MAX_PREPARED, slots.size());
    }

    @Override
    public MemoryUse memory() {
        return memory;
    }

    @Override
    public void enterThread() {
        moveNearDevice.run();
    }

    @Override
    public void flush() {
        Map<ProofSchedule, List<Partition>> byKey = batch.stream().collect(Collectors.groupingBy(Partition::schedule));
        batch.clear();
        byKey.forEach((schedule, partitions) -> {
            try {
                session.enter();
                // The shared pass is counted for the last partition.
                schedule.queueShared(
                        partitions.getLast().slot().timeline,
                        partitions.stream()
                                .flatMap(partition -> partition.sections().stream())
                                .distinct()
                                .toList(),
                        partitions.stream()
                                .map(partition -> partition.slot().buffers)
                                .toList());
                partitions.forEach(partition -> partition.slot().queueDownload());
                partitions.forEach(partition -> partition.queued().complete(null));
            } catch (RuntimeException | Error e) {
                session.drain();
                partitions.forEach(partition -> partition.queued().completeExceptionally(e));
            }
        });
    }

    @Override
    public void close() {
        session.close();
    }

    /** {@code queued} completes once all of its work is in the streams. */
    private record Partition(
            CudaSlot slot, ProofSchedule schedule, List<Section> sections, CompletableFuture<@Nullable Void> queued) {}

    private final class CudaSlot implements Slot {
        final WitnessSums.Buffers buffers;
        final Timeline timeline = new Timeline(session, streams);

        private final GpuEvent done = session.newEvent();
        private final MemorySegment results;
        private @Nullable ProofSchedule schedule;
        private @Nullable Upload upload;

        /** Only until the partition starts, since it can take 60 MB. */
        private @Nullable Assignment assignment;

        CudaSlot(WitnessSums.Buffers buffers, Placement placement) {
            this.buffers = buffers;
            results = session.pinnedMemory(SlotLayout.RESULT_BYTES, placement);
        }

        @Override
        public void prepare(ProvingKey key, Assignment newAssignment, Executor witnessPool) {
            schedule = schedules.get(key);
            checkArgument(schedule != null, "the prover was not started with this key for %s", key.circuit());
            upload = uploads.remove();
            uploads.add(upload);
            schedule.layout()
                    .writeMasks(
                            schedule.witnessFeed().prepare(newAssignment, upload.witness(), witnessPool),
                            upload.masks(),
                            witnessPool);
            assignment = newAssignment;
        }

        @Override
        public Supplier<Result> start(List<Section> sections) {
            Partition partition = new Partition(this, requireNonNull(schedule), sections, new CompletableFuture<>());
            try {
                session.enter();
                queueOwnStages(partition.schedule(), sections);
            } catch (RuntimeException | Error e) {
                session.drain();
                throw e;
            } finally {
                assignment = null;
            }
            batch.add(partition);
            if (batch.size() >= choice.batch(partition.schedule().layout().circuit())) {
                flush();
            }
            // The MSM over h is still ahead, which leaves time to queue the next partition. An error shows in the
            // result.
            witnessFree.drain();
            return () -> await(partition);
        }

        void queueDownload() {
            RightOfWay.release(streams.compute());
            streams.compute().download(buffers.results(), results);
            streams.compute().record(done);
        }

        private void queueOwnStages(ProofSchedule schedule, List<Section> sections) {
            Upload own = requireNonNull(upload);
            long maskBytes = schedule.layout().maskBytes();
            timeline.reset();
            RightOfWay.claim(streams.compute());
            if (maskBytes > 0) {
                timeline.upload("upload masks", own.masks().asSlice(0, maskBytes), buffers.masks(), witnessFree);
            }
            schedule.witnessFeed()
                    .feed(timeline, requireNonNull(assignment), own.witness(), layout.witness(), witnessFree);
            ScalarSource scalars = schedule.queueWitnessStages(timeline, sections, layout.witness(), buffers);
            streams.compute().record(witnessFree);
            schedule.queueHSum(timeline, scalars, buffers.results());
        }

        private Result await(Partition partition) {
            partition.queued().join();
            session.enter();
            done.await();
            return new Result(
                    partition.schedule().read(results, partition.sections()),
                    timeline.spans(),
                    timeline.uploadedBytes());
        }
    }
}
