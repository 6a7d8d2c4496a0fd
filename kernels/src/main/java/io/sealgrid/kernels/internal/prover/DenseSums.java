package io.sealgrid.kernels.internal.prover;

import static java.util.Objects.requireNonNull;

import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.Region;
import io.sealgrid.kernels.internal.driver.Timeline;
import io.sealgrid.kernels.internal.msm.Msm;
import io.sealgrid.kernels.internal.msm.MsmPlan;
import io.sealgrid.kernels.internal.msm.PointFeed;
import io.sealgrid.kernels.internal.msm.ScalarSource;
import io.sealgrid.kernels.internal.msm.SelectionTable;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.r1cs.Query;
import io.sealgrid.proofs.r1cs.Witness;
import java.lang.foreign.MemorySegment;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** For a witness of field elements: an MSM over each whole section, the few bits included. */
final class DenseSums implements WitnessSums {
    private record Sum(SelectionTable selected, Msm msm) {}

    private final SlotLayout layout;
    private final PointFeed feed;
    private final SelectionTable fieldVariables;
    private final Map<Query, SelectionTable> selections = new HashMap<>();
    private final Map<Section, Sum> sums = new EnumMap<>(Section.class);
    private final Map<Section, PointFeed.Points> points = new EnumMap<>(Section.class);

    DenseSums(SlotLayout layout, MemoryPlan.Choice choice, Card card, Allocator lasting, Region scratch) {
        this.layout = layout;
        Region shared = scratch.overlay();
        feed = new PointFeed(choice.chunkBytes(layout.circuit()), shared);
        fieldVariables = new SelectionTable(layout.circuit().fields(), lasting);
        for (Section section : layout.key().witnessSections()) {
            Query query = layout.key().query(section);
            MsmPlan plan = choice.msm(layout.circuit(), section.group(), query.points());
            sums.put(
                    section,
                    new Sum(
                            selections.computeIfAbsent(query, _ -> new SelectionTable(query.variables(), lasting)),
                            plan.layOut(section.group(), query.points(), query.fieldCount(), card, shared.overlay())));
        }
    }

    @Override
    public void load(GpuStream stream, Map<Section, PointFeed.Points> sections) {
        points.putAll(sections);
        fieldVariables.load(stream);
        selections.values().forEach(table -> table.load(stream));
    }

    @Override
    public void queueOwn(Timeline timeline, List<Section> sections, DeviceBuffer witness, Buffers buffers) {
        DeviceBuffer fields = witness.from(Witness.bitBytes(layout.circuit()));
        feed.begin(timeline);
        for (Section section : sections) {
            Sum sum = requireNonNull(sums.get(section));
            String stage = "msm " + section;
            ScalarSource scalars = ScalarSource.selected(witness, fields, sum.selected(), fieldVariables);
            feed.feed(
                    timeline,
                    stage,
                    requireNonNull(points.get(section)),
                    (stream, firstPoint, chunk) -> sum.msm().add(stream, firstPoint, chunk, scalars));
            timeline.kernels(
                    stage, stream -> sum.msm().finish(stream, buffers.results().from(SlotLayout.msmOffset(section))));
        }
    }

    /** Dense partitions share nothing. */
    @Override
    public void queueShared(Timeline timeline, List<Section> sections, List<Buffers> batch) {}

    @Override
    public Point read(Section section, MemorySegment results) {
        return requireNonNull(sums.get(section)).msm().read(results.asSlice(SlotLayout.msmOffset(section)));
    }
}
