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
import io.sealgrid.kernels.internal.msm.PointFeed;
import io.sealgrid.proofs.groth16.Section;
import io.sealgrid.proofs.groth16.SrsLayout;
import io.sealgrid.proofs.host.Sizes;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.r1cs.Witness;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides, once, how a prover uses a GPU's memory: what stays resident, and what streams from the host. */
public final class MemoryPlan {
    /** What the driver keeps for a context, the kernels' code and their stacks. */
    static final long DRIVER_BYTES = 928L << 20;

    /** The part of that which any open context has taken already. */
    public static final long CONTEXT_BYTES = 128L << 20;

    /** One pass over a streamed SRS serves the partitions of a whole sector. */
    private static final int STREAMING_BATCH = 10;

    /** Beside a batch, one partition is being prepared and one is being assembled. */
    private static final int SPARE_SLOTS = 2;

    /** Every partition reads h, and a batch shares the rest. Only a blinding whose r is not 0 reads b_g1. */
    private static final List<Section> MOST_READ_FIRST =
            List.of(Section.H, Section.L, Section.A, Section.B2, Section.B1);

    /**
     * A way to use the memory.
     *
     * @param resident bytes of each circuit's sections that stay on the device; none where a circuit or section is missing
     */
    public record Choice(MemorySaving saving, boolean streams, Map<Circuit, Map<Section, Long>> resident) {
        long residentBytes(Circuit circuit, Section section) {
            return resident.getOrDefault(circuit, Map.of()).getOrDefault(section, 0L);
        }

        /** The most partitions that share a pass over l, a and b. */
        int batch(Circuit circuit) {
            if (WitnessSums.isDense(circuit)) {
                return 1;
            }
            return streams ? STREAMING_BATCH : BitSums.MAX_MASKS;
        }

        /** A dense proof takes long enough to assemble the last and prepare the next in one slot. */
        int slots(Circuit circuit) {
            return batch(circuit) + (WitnessSums.isDense(circuit) ? 1 : SPARE_SLOTS);
        }
    }

    /** The device memory of a prover. Only one witness is there at a time. */
    record Layout(Map<Circuit, ProofSchedule> schedules, DeviceBuffer witness, List<WitnessSums.Buffers> slots) {}

    private record Need(long lasting, long scratch) {
        long total() {
            return DRIVER_BYTES + lasting + rounded(scratch);
        }
    }

    private final Card card;
    private final Map<Circuit, CircuitTables> tables = new LinkedHashMap<>();

    public MemoryPlan(List<Circuit> circuits, Card card) {
        checkArgument(
                !circuits.isEmpty() && Set.copyOf(circuits).size() == circuits.size(),
                "a prover needs one key for each circuit");
        this.card = card;
        circuits.stream()
                .sorted(Comparator.comparingLong(
                        circuit -> SrsLayout.of(circuit).bytes()))
                .forEach(circuit -> tables.put(circuit, CircuitTables.of(circuit)));
    }

    /** The fastest choice that takes at most {@code budget} bytes, the driver's included. */
    public Choice choose(long budget) {
        for (MemorySaving saving : List.of(MemorySaving.NONE, MemorySaving.SOME)) {
            Choice resident = new Choice(saving, false, residentWithin(Long.MAX_VALUE));
            if (need(resident).total() <= budget) {
                return resident;
            }
        }
        long least = 0;
        for (MemorySaving saving : List.of(MemorySaving.SOME, MemorySaving.MOST)) {
            least = need(streaming(saving, 0)).total();
            if (least <= budget) {
                return streaming(saving, budget - least);
            }
        }
        throw new DeviceException("%s is too small for %s: that needs %s of device memory, and %s may be used"
                .formatted(card.name(), circuits(), Sizes.format(least), Sizes.format(budget)));
    }

    /** Streams all but {@code residentBytes} of the SRS. */
    public Choice streaming(MemorySaving saving, long residentBytes) {
        return new Choice(saving, true, residentWithin(residentBytes));
    }

    public Layout allocate(Choice choice, Allocator memory) {
        return layOut(choice, memory, new Region(memory.take(need(choice).scratch())));
    }

    MemoryUse use(Choice choice) {
        long resident = choice.resident().values().stream()
                .flatMap(sections -> sections.values().stream())
                .mapToLong(Long::longValue)
                .sum();
        long streamed = 0;
        for (Circuit circuit : tables.keySet()) {
            for (Section section : EnumSet.complementOf(EnumSet.of(Section.B1))) {
                streamed += SrsLayout.of(circuit).bytes(section) - choice.residentBytes(circuit, section);
            }
        }
        return new MemoryUse(need(choice).total(), resident, streamed);
    }

    /** The small circuits come first. */
    private Map<Circuit, Map<Section, Long>> residentWithin(long bytes) {
        Map<Circuit, Map<Section, Long>> resident = new HashMap<>();
        long left = bytes;
        for (Circuit circuit : tables.keySet()) {
            Map<Section, Long> sections = new EnumMap<>(Section.class);
            for (Section section : MOST_READ_FIRST) {
                long whole = SrsLayout.of(circuit).bytes(section);
                long room = left / Session.GRANULE * Session.GRANULE;
                long part = whole <= room ? whole : room / PointFeed.GRANULE * PointFeed.GRANULE;
                sections.put(section, part);
                left -= rounded(part);
            }
            resident.put(circuit, sections);
        }
        return resident;
    }

    private Need need(Choice choice) {
        Region lasting = Region.imaginary();
        Region scratch = Region.imaginary();
        layOut(choice, bytes -> lasting.take(rounded(bytes)).slice(0, bytes), scratch);
        return new Need(lasting.neededBytes(), scratch.neededBytes());
    }

    private Layout layOut(Choice choice, Allocator lasting, Region scratch) {
        Map<Circuit, ProofSchedule> schedules = new HashMap<>();
        tables.forEach(
                (circuit, packed) -> schedules.put(circuit, new ProofSchedule(packed, choice, card, lasting, scratch)));
        long maskBytes = largest(circuit -> new SlotLayout(circuit).maskBytes());
        long slotCount = largest(choice::slots);
        // One allocation, since the driver would round each mask up.
        Region masks = new Region(lasting.take(slotCount * Region.aligned(maskBytes)));
        List<WitnessSums.Buffers> slots = Stream.generate(
                        () -> new WitnessSums.Buffers(masks.take(maskBytes), lasting.take(SlotLayout.RESULT_BYTES)))
                .limit(slotCount)
                .toList();
        return new Layout(schedules, lasting.take(largest(Witness::bytes)), slots);
    }

    private long largest(ToLongFunction<Circuit> size) {
        return tables.keySet().stream().mapToLong(size).max().orElseThrow();
    }

    private String circuits() {
        return tables.keySet().stream().map(Circuit::name).collect(Collectors.joining(" and "));
    }

    private static long rounded(long bytes) {
        return Math.ceilDiv(bytes, Session.GRANULE) * Session.GRANULE;
    }
}
