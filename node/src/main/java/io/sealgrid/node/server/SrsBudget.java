package io.sealgrid.node.server;

import io.sealgrid.kernels.Device;
import io.sealgrid.node.internal.srs.ServedKey;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.host.Sizes;
import io.sealgrid.proofs.r1cs.Circuit;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a node may hold in host memory.
 *
 * @param bytes for all loaded SRS together; else what the host can spare when the node starts
 * @param kept the circuits that are always loaded, besides those of Winning PoSt
 */
public record SrsBudget(OptionalLong bytes, Set<CircuitId> kept) {
    public static final SrsBudget AUTOMATIC = new SrsBudget(OptionalLong.empty(), Set.of());

    /** The witnesses that a device holds in host memory, with room to spare. */
    private static final int WITNESSES_A_DEVICE = 4;

    public boolean keeps(CircuitId circuit) {
        return kept.contains(circuit) || ServedKey.isExpress(circuit);
    }

    /**
     * The least with which a node can serve the circuits.
     *
     * @throws InvalidInputException if that is more than this budget
     */
    public long leastFor(List<CircuitId> circuits) {
        long least = circuits.stream()
                        .filter(this::keeps)
                        .mapToLong(ServedKey::bytesOf)
                        .sum()
                + circuits.stream()
                        .filter(circuit -> !keeps(circuit))
                        .mapToLong(ServedKey::bytesOf)
                        .max()
                        .orElse(0);
        if (bytes.orElse(least) < least) {
            throw new InvalidInputException(
                    "%s of memory for SRS is too little: the circuits that stay loaded and the largest other need %s"
                            .formatted(Sizes.format(bytes.orElseThrow()), Sizes.format(least)));
        }
        return least;
    }

    /** Each set of circuits that a device may have at once: all of Winning PoSt, and one other. */
    public static List<List<Circuit>> residentSets(List<CircuitId> circuits) {
        List<Circuit> express = circuits.stream()
                .filter(ServedKey::isExpress)
                .map(CircuitId::compile)
                .toList();
        List<List<Circuit>> sets = circuits.stream()
                .filter(circuit -> !ServedKey.isExpress(circuit))
                .map(other -> Stream.concat(express.stream(), Stream.of(other.compile()))
                        .toList())
                .toList();
        return sets.isEmpty() && !express.isEmpty() ? List.of(express) : sets;
    }

    /** The host memory for one witness on each device, of the circuit that needs the most. */
    public static long witnessBytes(List<CircuitId> circuits, List<Device> devices) {
        return devices.stream()
                .mapToLong(device -> circuits.stream()
                        .map(CircuitId::compile)
                        .mapToLong(device::witnessBytes)
                        .max()
                        .orElse(0))
                .sum();
    }

    /** A host that cannot spare even the least is told so by the loader, with the sizes. */
    long bytesFor(List<CircuitId> circuits, List<Device> devices, long available) {
        long least = leastFor(circuits);
        long spare =
                available - Runtime.getRuntime().maxMemory() - witnessBytes(circuits, devices) * WITNESSES_A_DEVICE;
        return bytes.orElse(Math.max(least, spare));
    }
}
