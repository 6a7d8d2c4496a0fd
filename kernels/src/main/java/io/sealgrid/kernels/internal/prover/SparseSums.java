package io.sealgrid.kernels.internal.prover;

import static java.util.Objects.requireNonNull;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.Region;
import io.sealgrid.kernels.internal.driver.Timeline;
import io.sealgrid.kernels.internal.msm.BitSums;
import io.sealgrid.kernels.internal.msm.FieldMsm;
import io.sealgrid.kernels.internal.msm.MsmPlan;
import io.sealgrid.kernels.internal.msm.PointFeed;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.r1cs.Query;
import io.sealgrid.proofs.r1cs.Witness;
import java.lang.foreign.MemorySegment;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** For a witness that is nearly all bits: small MSMs over gathered points, and one pass over l, a and b for a batch. */
final class SparseSums implements WitnessSums {
    /** Bit sums take over the idle transform buffers, and large chunks keep their threads evenly loaded. */
    private static final int CHUNK_DIVISOR = 4;

    private final SlotLayout layout;
    private final PointFeed feed;
    private final Map<Section, PointFeed.Points> points = new EnumMap<>(Section.class);
    private final Map<Section, FieldMsm> fieldMsms = new EnumMap<>(Section.class);
    private final Map<Section, BitSums> bitSums = new EnumMap<>(Section.class);

    SparseSums(SlotLayout layout, MemoryPlan.Choice choice, Card card, Allocator lasting, Region scratch) {
        this.layout = layout;
        long chunkPoints =
                (1L << layout.circuit().log2Domain()) / CHUNK_DIVISOR / (choice.saving() == MemorySaving.ALL ? 2 : 1);
        Region forBits = scratch.overlay();
        feed = new PointFeed(choice.streams() ? chunkPoints * Group.G1.affineBytes() : 0, forBits);
        for (Section section : layout.key().witnessSections()) {
            Group group = section.group();
            Query query = layout.key().query(section);
            MsmPlan forFields = choice.msm(layout.circuit(), group, query.fieldCount());
            fieldMsms.put(section, new FieldMsm(group, query, forFields, card, lasting, scratch.overlay()));
            MsmPlan forAll = choice.msm(layout.circuit(), group, query.points());
            bitSums.put(section, new BitSums(group, query.points(), forAll, card, forBits.overlay()));
        }
    }

    @Override
    public void load(GpuStream stream, Map<Section, PointFeed.Points> sections) {
        points.putAll(sections);
        fieldMsms.forEach((section, msm) ->
                msm.load(stream, requireNonNull(points.get(section)).host()));
    }

    @Override
    public void queueOwn(Timeline timeline, List<Section> sections, DeviceBuffer witness, Buffers buffers) {
        DeviceBuffer fields = witness.from(Witness.bitBytes(layout.circuit()));
        for (Section section : sections) {
            FieldMsm msm = requireNonNull(fieldMsms.get(section));
            DeviceBuffer result = buffers.results().from(SlotLayout.msmOffset(section));
            timeline.kernels("msm " + section, stream -> msm.compute(stream, fields, result));
        }
    }

    @Override
    public void queueShared(Timeline timeline, List<Section> sections, List<Buffers> batch) {
        feed.begin(timeline);
        for (Section section : sections) {
            BitSums sums = requireNonNull(bitSums.get(section));
            List<DeviceBuffer> masks = batch.stream()
                    .map(buffers -> buffers.masks().from(layout.maskOffset(section)))
                    .toList();
            List<DeviceBuffer> results = batch.stream()
                    .map(buffers -> buffers.results().from(SlotLayout.bitSumOffset(section)))
                    .toList();
            String stage = "bits " + section;
            feed.feed(
                    timeline,
                    stage,
                    requireNonNull(points.get(section)),
                    (stream, firstPoint, chunk) -> sums.add(stream, firstPoint, chunk, masks));
            timeline.kernels(stage, stream -> sums.finish(stream, results));
        }
    }

    @Override
    public Point read(Section section, MemorySegment results) {
        Point bits = section.group().readJacobian(results.asSlice(SlotLayout.bitSumOffset(section)), 0);
        return requireNonNull(fieldMsms.get(section))
                .read(results.asSlice(SlotLayout.msmOffset(section)))
                .plus(bits);
    }
}
