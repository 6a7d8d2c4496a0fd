package io.sealgrid.kernels.internal.prover;

import static java.util.Objects.requireNonNull;

import io.sealgrid.kernels.internal.circuit.CircuitTables;
import io.sealgrid.kernels.internal.circuit.RowTables;
import io.sealgrid.kernels.internal.circuit.WitnessFeed;
import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.GpuStream;
import io.sealgrid.kernels.internal.driver.Region;
import io.sealgrid.kernels.internal.driver.Timeline;
import io.sealgrid.kernels.internal.msm.BucketMsm;
import io.sealgrid.kernels.internal.msm.Digits;
import io.sealgrid.kernels.internal.msm.PointFeed;
import io.sealgrid.kernels.internal.msm.Windows;
import io.sealgrid.kernels.internal.quotient.Quotient;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.curve.Point;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.groth16.QuerySums;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.groth16.Srs;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Witness;
import java.lang.foreign.MemorySegment;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * One proving key on one GPU: its tables, and the order of the kernels that make a proof.
 *
 * <p>The constructor only lays memory out, so a {@link MemoryPlan} measures a layout by building one on imaginary memory.
 * The scratch is shared by stages that follow each other on one stream.
 */
final class ProofSchedule {
    private final Circuit circuit;
    private final SlotLayout layout;
    private final WitnessFeed witnessFeed;
    private final RowTables.OnDevice rows;
    private final Quotient quotient;
    private final DeviceBuffer coefficients;
    private final BucketMsm hMsm;
    private final PointFeed hFeed;
    private final WitnessSums sums;
    private final Map<Section, DeviceBuffer> resident = new EnumMap<>(Section.class);
    private final Map<Section, PointFeed.Points> points = new EnumMap<>(Section.class);

    ProofSchedule(CircuitTables tables, MemoryPlan.Choice choice, Card card, Allocator lasting, Region scratch) {
        circuit = tables.circuit();
        layout = new SlotLayout(circuit);
        MemorySaving saving = choice.saving();
        long domain = 1L << circuit.log2Domain();
        witnessFeed = tables.placeWitnessFeed(card, lasting);
        rows = tables.rows().place(lasting);
        quotient = new Quotient(circuit.log2Domain(), saving.fineTwiddleBits(), lasting);
        for (Section section : Section.values()) {
            resident.put(section, lasting.take(choice.residentBytes(circuit, section)));
        }
        sums = WitnessSums.isDense(circuit)
                ? new DenseSums(layout, choice, card, lasting, scratch)
                : new SparseSums(layout, choice, card, lasting, scratch);

        // The digits of H take the place of the second transform buffer, and its MSM that of the first.
        Region forH = scratch.overlay();
        Digits digits = new Digits(Windows.cheapest(domain, saving.maxBuckets(domain)), forH.take(domain * Fr.BYTES));
        coefficients = forH.overlay().take(domain * Fr.BYTES);
        hMsm = new BucketMsm(Group.G1, digits, saving.maxDigits(domain), card, forH);
        hFeed = new PointFeed(choice.streams() ? saving.chunkPoints(domain) * Group.G1.affineBytes() : 0, forH);
    }

    SlotLayout layout() {
        return layout;
    }

    WitnessFeed witnessFeed() {
        return witnessFeed;
    }

    /** Uploads what lasts. The SRS must be pinned. */
    void load(GpuStream stream, Srs srs) {
        resident.forEach(
                (section, buffer) -> points.put(section, new PointFeed.Points(section, srs.points(section), buffer)));
        witnessFeed.load(stream);
        rows.load(stream);
        quotient.load(stream);
        sums.load(stream, points);
        points.values()
                .forEach(section -> stream.uploadInPieces(
                        section.host().asSlice(0, section.resident().bytes()), section.resident()));
    }

    /** Queues all that reads the witness: the sums of the field variables, and the quotient. */
    void queueWitnessStages(
            Timeline timeline, List<Section> sections, DeviceBuffer witness, WitnessSums.Buffers buffers) {
        sums.queueOwn(timeline, sections, witness.from(Witness.bitBytes(circuit)), buffers);
        quotient.compute(
                timeline,
                (side, values) -> timeline.kernels("rows", stream -> rows.evaluate(stream, side, witness, values)),
                coefficients,
                hMsm.digits().planes());
    }

    /** Must come right after {@link #queueWitnessStages}. */
    void queueHSum(Timeline timeline, DeviceBuffer results) {
        String stage = "msm " + Section.H;
        timeline.kernels(stage, stream -> hMsm.digits().recodeReversed(stream, coefficients));
        hFeed.begin(timeline);
        hFeed.feed(timeline, stage, requireNonNull(points.get(Section.H)), hMsm::add);
        timeline.kernels(stage, stream -> hMsm.finish(stream, results.from(SlotLayout.windowSumsOffset(Section.H))));
    }

    /** Queues the work that a batch of partitions shares. */
    void queueShared(Timeline timeline, List<Section> sections, List<WitnessSums.Buffers> batch) {
        sums.queueShared(timeline, sections, batch);
    }

    /** Finishes the sums on the host. */
    QuerySums read(MemorySegment results, List<Section> sections) {
        Point h = hMsm.digits().windows().combine(Group.G1, results.asSlice(SlotLayout.windowSumsOffset(Section.H)));
        return QuerySums.of(h, sections, section -> read(results, section));
    }

    private Point read(MemorySegment results, Section section) {
        Point bits = section.group().readJacobian(results.asSlice(SlotLayout.bitSumOffset(section)), 0);
        return sums.windows(section)
                .combine(section.group(), results.asSlice(SlotLayout.windowSumsOffset(section)))
                .plus(bits);
    }
}
