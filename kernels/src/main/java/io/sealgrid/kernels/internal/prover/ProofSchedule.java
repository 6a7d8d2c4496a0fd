package io.sealgrid.kernels.internal.prover;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.sealgrid.kernels.internal.circuit.CircuitTables;
import io.sealgrid.kernels.internal.circuit.Rows;
import io.sealgrid.kernels.internal.circuit.WitnessFeed;
import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.ConstantTables;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.Region;
import io.sealgrid.kernels.internal.driver.Timeline;
import io.sealgrid.kernels.internal.msm.Msm;
import io.sealgrid.kernels.internal.msm.PointFeed;
import io.sealgrid.kernels.internal.msm.ScalarSource;
import io.sealgrid.kernels.internal.quotient.CosetQuotient;
import io.sealgrid.kernels.internal.quotient.Quotient;
import io.sealgrid.kernels.internal.quotient.SlopeQuotient;
import io.sealgrid.kernels.internal.quotient.Transforms;
import io.sealgrid.kernels.internal.quotient.Workspace;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.groth16.QuerySums;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.groth16.Srs;
import io.sealgrid.proofs.internal.keys.KeyLayout;
import io.sealgrid.proofs.r1cs.Circuit;
import java.lang.foreign.MemorySegment;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;

/**
 * One proving key on one GPU: its tables, and the order of the kernels that make a proof.
 *
 * <p>The constructor only lays memory out, so a {@link MemoryPlan} measures a layout by building one on imaginary memory.
 * The scratch is shared by stages that follow each other on one stream.
 */
final class ProofSchedule {
    /** In PoRep and SnapDeals, this share of the rows has a scalar for the basis that is not zero. */
    private static final double NONZERO_AMONG_BITS = 0.69;

    private final SlotLayout layout;
    private final WitnessFeed witnessFeed;
    private final ConstantTables rowTables;
    private final Function<DeviceBuffer, Rows> rows;
    private final Quotient quotient;
    private final Msm hMsm;
    private final PointFeed hFeed;

    /** Whether the first chunks of h travel during the quotient. */
    private final boolean feedsEarly;

    private final WitnessSums sums;
    private final Map<Section, DeviceBuffer> resident = new EnumMap<>(Section.class);
    private final Map<Section, PointFeed.Points> points = new EnumMap<>(Section.class);

    ProofSchedule(
            KeyLayout key,
            CircuitTables tables,
            MemoryPlan.Choice choice,
            Card card,
            Allocator lasting,
            Region scratch,
            LongFunction<MemorySegment> hostMemory) {
        Circuit circuit = key.circuit();
        MemorySaving saving = choice.saving();
        boolean dense = WitnessSums.isDense(circuit);
        layout = new SlotLayout(key);
        witnessFeed = tables.placeWitnessFeed(card, lasting);
        rowTables = new ConstantTables(lasting);
        rows = tables.rows().place(rowTables);
        key.sections().forEach(section -> resident.put(section, lasting.take(choice.residentBytes(key, section))));
        sums = dense
                ? new DenseSums(layout, choice, card, lasting, scratch)
                : new SparseSums(layout, choice, card, lasting, scratch);

        // The MSM over h takes the place of the quotient's spare vectors.
        Region forH = scratch.overlay();
        Transforms transforms = new Transforms(circuit.log2Domain(), saving.fineTwiddleBits(key), lasting);
        Workspace workspace = Workspace.layOut(circuit.log2Domain(), saving.spareVectors(key), forH, hostMemory);
        long count = key.points(Section.H);
        long nonzero = key.derived() && !dense ? (long) (count * NONZERO_AMONG_BITS) : count;
        hMsm = choice.msm(circuit, Group.G1, count).layOut(Group.G1, count, nonzero, card, forH);
        hFeed = new PointFeed(choice.chunkBytes(circuit), forH);
        // With few resident points, the MSM would wait for its first chunk: on an H100, for longer than a second spare
        // saves. So that chunk comes during the quotient, if its buffers lie clear of the vectors that remain.
        feedsEarly = choice.residentBytes(key, Section.H) < choice.chunkBytes(circuit) / 2
                && workspace.withoutSecondSpare().buffers().noneMatch(hFeed::overlaps);
        if (feedsEarly) {
            workspace = workspace.withoutSecondSpare();
        }
        checkState(!feedsEarly || workspace.buffers().noneMatch(hFeed::overlaps), "h would overwrite the quotient");
        quotient = key.derived()
                ? new SlopeQuotient(transforms, workspace, lasting)
                : new CosetQuotient(transforms, workspace, lasting);
    }

    SlotLayout layout() {
        return layout;
    }

    boolean feedsEarly() {
        return feedsEarly;
    }

    WitnessFeed witnessFeed() {
        return witnessFeed;
    }

    /** Uploads what lasts. The SRS must be pinned. */
    void load(GpuStream stream, Srs srs) {
        resident.forEach(
                (section, buffer) -> points.put(section, new PointFeed.Points(section, srs.points(section), buffer)));
        witnessFeed.load(stream);
        rowTables.load(stream);
        quotient.load(stream);
        sums.load(stream, points);
        points.values()
                .forEach(section -> stream.uploadInPieces(
                        section.host().asSlice(0, section.resident().bytes()), section.resident()));
    }

    /** Queues all that reads the witness: the partition's own sums, and the quotient, whose scalars it returns. */
    ScalarSource queueWitnessStages(
            Timeline timeline, List<Section> sections, DeviceBuffer witness, WitnessSums.Buffers buffers) {
        sums.queueOwn(timeline, sections, witness, buffers);
        if (feedsEarly) {
            hFeed.begin(timeline);
        }
        return quotient.compute(timeline, rows.apply(witness));
    }

    /** Must come right after {@link #queueWitnessStages}. */
    void queueHSum(Timeline timeline, ScalarSource scalars, DeviceBuffer results) {
        String stage = "msm " + Section.H;
        if (!feedsEarly) {
            hFeed.begin(timeline);
        }
        hFeed.feed(
                timeline,
                stage,
                requireNonNull(points.get(Section.H)),
                (stream, firstPoint, chunk) -> hMsm.add(stream, firstPoint, chunk, scalars));
        timeline.kernels(stage, stream -> hMsm.finish(stream, results.from(SlotLayout.msmOffset(Section.H))));
    }

    /** Queues the work that a batch of partitions shares. */
    void queueShared(Timeline timeline, List<Section> sections, List<WitnessSums.Buffers> batch) {
        sums.queueShared(timeline, sections, batch);
    }

    /** Finishes the sums on the host. */
    QuerySums read(MemorySegment results, List<Section> sections) {
        Point h = quotient.corrected(hMsm.read(results.asSlice(SlotLayout.msmOffset(Section.H))));
        return QuerySums.of(h, sections, section -> sums.read(section, results));
    }
}
