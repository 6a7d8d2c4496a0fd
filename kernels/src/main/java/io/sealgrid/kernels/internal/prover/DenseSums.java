package io.sealgrid.kernels.internal.prover;

import static java.util.Objects.requireNonNull;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.Region;
import io.sealgrid.kernels.internal.driver.Timeline;
import io.sealgrid.kernels.internal.msm.BitSums;
import io.sealgrid.kernels.internal.msm.BucketMsm;
import io.sealgrid.kernels.internal.msm.Digits;
import io.sealgrid.kernels.internal.msm.PointFeed;
import io.sealgrid.kernels.internal.msm.SelectionTable;
import io.sealgrid.kernels.internal.msm.Windows;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.r1cs.Query;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** For a witness of field elements: an MSM over each whole section, with the few bits summed in the same pass. */
final class DenseSums implements WitnessSums {
    private record Sum(SelectionTable selected, BucketMsm msm, BitSums bits) {}

    private final SlotLayout layout;
    private final PointFeed feed;
    private final SelectionTable fieldVariables;
    private final Map<Query, SelectionTable> selections = new HashMap<>();
    private final Map<Section, Sum> sums = new EnumMap<>(Section.class);
    private final Map<Section, PointFeed.Points> points = new EnumMap<>(Section.class);

    DenseSums(SlotLayout layout, MemoryPlan.Choice choice, Card card, Allocator lasting, Region scratch) {
        this.layout = layout;
        MemorySaving saving = choice.saving();
        long domain = 1L << layout.circuit().log2Domain();
        Region shared = scratch.overlay();
        feed = new PointFeed(choice.streams() ? saving.chunkPoints(domain) * Group.G1.affineBytes() : 0, shared);
        fieldVariables = new SelectionTable(layout.circuit().fields(), lasting);
        for (Section section : Section.OF_WITNESS) {
            Query query = layout.query(section);
            Region own = shared.overlay();
            Digits digits = new Digits(
                    Windows.cheapest(query.points(), saving.maxBuckets(domain)),
                    own.take((long) query.points() * Fr.BYTES));
            sums.put(
                    section,
                    new Sum(
                            selections.computeIfAbsent(query, _ -> new SelectionTable(query.variables(), lasting)),
                            new BucketMsm(section.group(), digits, saving.maxDigits(domain), card, own),
                            new BitSums(section.group(), card, own)));
        }
    }

    @Override
    public void load(GpuStream stream, Map<Section, PointFeed.Points> sections) {
        points.putAll(sections);
        fieldVariables.load(stream);
        selections.values().forEach(table -> table.load(stream));
    }

    @Override
    public void queueOwn(Timeline timeline, List<Section> sections, DeviceBuffer fields, Buffers buffers) {
        feed.begin(timeline);
        for (Section section : sections) {
            Sum sum = requireNonNull(sums.get(section));
            String stage = "msm " + section;
            List<DeviceBuffer> mask = List.of(buffers.masks().from(layout.maskOffset(section)));
            timeline.kernels(
                    stage, stream -> sum.msm().digits().recodeSelected(stream, fields, sum.selected(), fieldVariables));
            feed.feed(timeline, stage, requireNonNull(points.get(section)), (stream, firstPoint, chunk) -> {
                sum.msm().add(stream, firstPoint, chunk);
                sum.bits().add(stream, firstPoint, chunk, mask);
            });
            timeline.kernels(stage, stream -> {
                sum.msm().finish(stream, buffers.results().from(SlotLayout.windowSumsOffset(section)));
                sum.bits().finish(stream, List.of(buffers.results().from(SlotLayout.bitSumOffset(section))));
            });
        }
    }

    /** Dense partitions share nothing. */
    @Override
    public void queueShared(Timeline timeline, List<Section> sections, List<Buffers> batch) {}

    @Override
    public Windows windows(Section section) {
        return requireNonNull(sums.get(section)).msm().digits().windows();
    }
}
