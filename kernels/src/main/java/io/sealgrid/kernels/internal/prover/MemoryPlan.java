package io.sealgrid.kernels.internal.prover;

import static com.google.common.base.Preconditions.checkArgument;

import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.MemoryUse;
import io.sealgrid.kernels.internal.circuit.CircuitTables;
import io.sealgrid.kernels.internal.driver.Allocator;
import io.sealgrid.kernels.internal.driver.Card;
import io.sealgrid.kernels.internal.driver.DeviceBuffer;
import io.sealgrid.kernels.internal.driver.Region;
import io.sealgrid.kernels.internal.driver.Session;
import io.sealgrid.kernels.internal.msm.BitSums;
import io.sealgrid.kernels.internal.msm.Coordinates;
import io.sealgrid.kernels.internal.msm.MsmPlan;
import io.sealgrid.kernels.internal.msm.PointFeed;
import io.sealgrid.proofs.curve.Group;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.host.Sizes;
import io.sealgrid.proofs.internal.keys.KeyLayout;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Witness;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides, once, how a prover uses a GPU's memory: what stays resident, and what streams from the host. */
public final class MemoryPlan {
    /** What the driver keeps for a context, the kernels' code and their stacks. */
    static final long DRIVER_BYTES = 976L << 20;

    /** The part of that which any open context has taken already. */
    public static final long CONTEXT_BYTES = 128L << 20;

    /** Beside a batch, one partition is being prepared and one is being assembled. */
    private static final int SPARE_SLOTS = 2;

    /** Every partition reads h, and a batch shares the rest. Only a blinding whose r is not 0 reads b_g1. */
    private static final List<Section> MOST_READ_FIRST =
            List.of(Section.H, Section.L, Section.A, Section.B2, Section.B1);

    /**
     * A way to use the memory.
     *
     * @param resident bytes of each key's sections that stay on the device; none where a key or section is missing
     */
    public record Choice(
            MemorySaving saving, AffineUse affine, boolean streams, Map<KeyLayout, Map<Section, Long>> resident) {
        long residentBytes(KeyLayout key, Section section) {
            return resident.getOrDefault(key, Map.of()).getOrDefault(section, 0L);
        }

        MsmPlan msm(Circuit circuit, Group group, long points) {
            return saving.msm(
                    circuit.log2Domain(),
                    saving.suitsAffine() && affine.covers(group, points) ? Coordinates.AFFINE : Coordinates.XYZZ);
        }

        long chunkBytes(Circuit circuit) {
            return streams ? saving.chunkBytes(circuit.log2Domain()) : 0;
        }

        /** The most partitions that share a pass over l, a and b. */
        int batch(Circuit circuit) {
            return WitnessSums.isDense(circuit) ? 1 : BitSums.MAX_MASKS;
        }

        /** A dense proof takes long enough to assemble the last and prepare the next in one slot. */
        int slots(Circuit circuit) {
            return batch(circuit) + (WitnessSums.isDense(circuit) ? 1 : SPARE_SLOTS);
        }
    }

    /** The device memory of a prover. Only one witness is there at a time. */
    record Layout(Map<KeyLayout, ProofSchedule> schedules, DeviceBuffer witness, List<WitnessSums.Buffers> slots) {}

    private record Need(long lasting, long scratch) {
        long total() {
            return DRIVER_BYTES + lasting + rounded(scratch);
        }
    }

    private final Card card;
    private final Map<KeyLayout, CircuitTables> tables = new LinkedHashMap<>();

    public MemoryPlan(List<KeyLayout> keys, Card card) {
        checkArgument(
                !keys.isEmpty()
                        && keys.stream().map(KeyLayout::circuit).distinct().count() == keys.size(),
                "a prover needs one key for each circuit");
        this.card = card;
        keys.stream()
                .sorted(Comparator.comparingLong(KeyLayout::bytes))
                .forEach(key -> tables.put(key, CircuitTables.of(key)));
    }

    /** The groups in which the keys have an MSM that is large enough for affine additions. */
    public Set<Group> groupsOfLargeMsms() {
        return tables.keySet().stream()
                .flatMap(key -> key.sections().stream()
                        .filter(section -> AffineUse.isWorthwhile(
                                section.group(),
                                section == Section.H
                                        ? key.points(section)
                                        : key.query(section).fieldCount())))
                .map(Section::group)
                .collect(Collectors.toSet());
    }

    /** The fastest choice that takes at most {@code budget} bytes, the driver's included. */
    public Choice choose(long budget, AffineUse affine) {
        List<MemorySaving> savings = Arrays.stream(MemorySaving.values())
                .filter(saving ->
                        saving != MemorySaving.LITTLE || !affine.groups().isEmpty())
                .toList();
        for (MemorySaving saving : savings) {
            Choice resident = resident(saving, affine);
            if (need(resident).total() <= budget) {
                return resident;
            }
            if (saving.canStream()) {
                break;
            }
        }
        long least = Long.MAX_VALUE;
        for (MemorySaving saving :
                savings.stream().filter(MemorySaving::canStream).toList()) {
            least = Math.min(least, need(streaming(saving, affine, 0)).total());
            if (least <= budget) {
                return streaming(saving, affine, budget - least);
            }
        }
        throw new DeviceException("%s is too small for %s: that needs %s of device memory, and %s may be used"
                .formatted(card.name(), circuits(), Sizes.format(least), Sizes.format(budget)));
    }

    public Choice resident(MemorySaving saving, AffineUse affine) {
        return new Choice(saving, affine, false, residentWithin(Long.MAX_VALUE));
    }

    /** Streams all but {@code residentBytes} of the SRS. */
    public Choice streaming(MemorySaving saving, AffineUse affine, long residentBytes) {
        return new Choice(saving, affine, true, residentWithin(residentBytes));
    }

    public Layout allocate(Choice choice, Allocator memory, LongFunction<MemorySegment> hostMemory) {
        return layOut(choice, memory, new Region(memory.take(need(choice).scratch())), hostMemory);
    }

    MemoryUse use(Choice choice) {
        long resident = choice.resident().values().stream()
                .flatMap(sections -> sections.values().stream())
                .mapToLong(Long::longValue)
                .sum();
        long streamed = 0;
        for (KeyLayout key : tables.keySet()) {
            for (Section section : EnumSet.complementOf(EnumSet.of(Section.B1))) {
                streamed += key.bytes(section) - choice.residentBytes(key, section);
            }
        }
        return new MemoryUse(need(choice).total(), resident, streamed);
    }

    /** The small circuits come first. */
    private Map<KeyLayout, Map<Section, Long>> residentWithin(long bytes) {
        Map<KeyLayout, Map<Section, Long>> resident = new HashMap<>();
        long left = bytes;
        for (KeyLayout key : tables.keySet()) {
            Map<Section, Long> sections = new EnumMap<>(Section.class);
            for (Section section : MOST_READ_FIRST) {
                long whole = key.bytes(section);
                long room = left / Session.GRANULE * Session.GRANULE;
                long part = whole <= room ? whole : room / PointFeed.GRANULE * PointFeed.GRANULE;
                sections.put(section, part);
                left -= rounded(part);
            }
            resident.put(key, sections);
        }
        return resident;
    }

    private Need need(Choice choice) {
        Region lasting = Region.imaginary();
        Region scratch = Region.imaginary();
        layOut(choice, bytes -> lasting.take(rounded(bytes)).slice(0, bytes), scratch, _ -> MemorySegment.NULL);
        return new Need(lasting.neededBytes(), scratch.neededBytes());
    }

    private Layout layOut(Choice choice, Allocator lasting, Region scratch, LongFunction<MemorySegment> hostMemory) {
        Map<KeyLayout, ProofSchedule> schedules = new HashMap<>();
        tables.forEach((key, packed) ->
                schedules.put(key, new ProofSchedule(key, packed, choice, card, lasting, scratch, hostMemory)));
        long slotBytes = Region.aligned(largest(key -> new SlotLayout(key).maskBytes()));
        long slotCount = largest(key -> choice.slots(key.circuit()));
        // One allocation, since the driver would round each piece up.
        Region forSlots = new Region(lasting.take(slotCount * (slotBytes + Region.aligned(SlotLayout.RESULT_BYTES))));
        List<WitnessSums.Buffers> slots = Stream.generate(
                        () -> new WitnessSums.Buffers(forSlots.take(slotBytes), forSlots.take(SlotLayout.RESULT_BYTES)))
                .limit(slotCount)
                .toList();
        return new Layout(schedules, lasting.take(largest(key -> Witness.bytes(key.circuit()))), slots);
    }

    private long largest(ToLongFunction<KeyLayout> size) {
        return tables.keySet().stream().mapToLong(size).max().orElseThrow();
    }

    private String circuits() {
        return tables.keySet().stream().map(key -> key.circuit().name()).collect(Collectors.joining(" and "));
    }

    private static long rounded(long bytes) {
        return Math.ceilDiv(bytes, Session.GRANULE) * Session.GRANULE;
    }
}
