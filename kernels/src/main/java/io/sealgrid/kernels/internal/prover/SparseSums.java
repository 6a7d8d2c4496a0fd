package io.sealgrid.kernels.internal.prover;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.Region;
import io.sealgrid.kernels.internal.driver.Timeline;
import io.sealgrid.kernels.internal.msm.BitSums;
import io.sealgrid.kernels.internal.msm.FieldMsm;
import io.sealgrid.kernels.internal.msm.PointFeed;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.groth16.Section;
import java.lang.foreign.MemorySegment;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** For a witness that is nearly all bits: small MSMs over gathered points, and one pass over l, a and b for a batch. */
final class SparseSums implements WitnessSums {
    /** Bit sums take over the idle transform buffers, and large chunks keep their threads evenly loaded. */
    private static final int CHUNK_DIVISOR = 4;

    private final SlotLayout layout;
    private final PointFeed feed;
    private final Map<Section, PointFeed.Points> points = new EnumMap<>(Section.class);
    private final Map<Section, FieldMsm> fieldMsms = new EnumMap<>(Section.class);
    private final Map<Group, List<BitSums>> bitSums = new EnumMap<>(Group.class);

    SparseSums(SlotLayout layout, MemoryPlan.Choice choice, Card card, Allocator lasting, Region scratch) {
        this.layout = layout;
        long chunkPoints =
                (1L << layout.circuit().log2Domain()) / CHUNK_DIVISOR / (choice.saving() == MemorySaving.ALL ? 2 : 1);
        for (Section section : layout.key().witnessSections()) {
            fieldMsms.put(
                    section,
                    new FieldMsm(
                            section.group(),
                            layout.key().query(section),
                            choice.msm(
                                    layout.circuit(),
                                    section.group(),
                                    layout.key().query(section).fieldCount()),
                            card,
                            lasting,
                            scratch.overlay()));
        }
        Region forBits = scratch.overlay();
        feed = new PointFeed(choice.streams() ? chunkPoints * Group.G1.affineBytes() : 0, forBits);
        for (Group group : Group.values()) {
            Region forGroup = forBits.overlay();
            bitSums.put(
                    group,
                    Stream.generate(() -> new BitSums(group, card, forGroup))
                            .limit(Math.ceilDiv(choice.batch(layout.circuit()), BitSums.MAX_MASKS))
                            .toList());
        }
    }

    @Override
    public void load(GpuStream stream, Map<Section, PointFeed.Points> sections) {
        points.putAll(sections);
        fieldMsms.forEach((section, msm) ->
                msm.load(stream, requireNonNull(points.get(section)).host()));
    }

    @Override
    public void queueOwn(Timeline timeline, List<Section> sections, DeviceBuffer fields, Buffers buffers) {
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
            List<BitSums> sums = requireNonNull(bitSums.get(section.group()));
            List<List<DeviceBuffer>> masks =
                    inGroups(batch.stream().map(buffers -> buffers.masks().from(layout.maskOffset(section))));
            List<List<DeviceBuffer>> results =
                    inGroups(batch.stream().map(buffers -> buffers.results().from(SlotLayout.bitSumOffset(section))));
            String stage = "bits " + section;
            feed.feed(timeline, stage, requireNonNull(points.get(section)), (stream, firstPoint, chunk) -> {
                for (int i = 0; i < masks.size(); i++) {
                    sums.get(i).add(stream, firstPoint, chunk, masks.get(i));
                }
            });
            timeline.kernels(stage, stream -> {
                for (int i = 0; i < results.size(); i++) {
                    sums.get(i).finish(stream, results.get(i));
                }
            });
        }
    }

    @Override
    public Point readMsm(Section section, MemorySegment result) {
        return requireNonNull(fieldMsms.get(section)).read(result);
    }

    private static List<List<DeviceBuffer>> inGroups(Stream<DeviceBuffer> buffers) {
        return Lists.partition(buffers.toList(), BitSums.MAX_MASKS);
    }
}
