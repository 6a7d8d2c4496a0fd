package io.sealgrid.node.internal.lotus;

import static java.util.stream.Collectors.toMap;

import io.sealgrid.client.FarmDevice;
import io.sealgrid.client.ProofClient;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.ToIntFunction;

/** How many jobs of each circuit the farm can use. Not thread-safe. */
public final class Capacity {
    /** One that is being uploaded and read, and one whose last partitions leave the other devices idle. */
    private static final int SPARE_JOBS = 2;

    /** A device takes about three partitions at once. A sector of full size has ten or more, and a small one as few as one. */
    private static final int SMALL_JOBS_A_DEVICE = 4;

    private final List<CircuitId> circuits;
    private final ToIntFunction<CircuitId> devices;
    private final long patientUntilNanos;
    private Optional<Set<CircuitId>> lastServed = Optional.empty();

    Capacity(List<CircuitId> circuits, ToIntFunction<CircuitId> devices, Duration farmTime) {
        this.circuits = circuits;
        this.devices = devices;
        patientUntilNanos = System.nanoTime() + farmTime.toNanos();
    }

    /** Counts the devices that serve a circuit now. */
    public static ToIntFunction<CircuitId> devicesOf(CompletableFuture<ProofClient> client) {
        return circuit -> client.state() == Future.State.SUCCESS ? count(client.resultNow(), circuit) : 0;
    }

    /**
     * A circuit that the farm does not serve is left to Lotus' own workers. While it serves none at all, the spare jobs are
     * still taken, so that it has work when it returns.
     */
    Map<CircuitId, Integer> wanted(long minerSectorBytes) {
        Map<CircuitId, Integer> served = circuits.stream()
                .map(circuit -> Map.entry(circuit, devices.applyAsInt(circuit)))
                .filter(count -> count.getValue() > 0)
                .collect(toMap(Map.Entry::getKey, count -> jobs(count.getKey(), count.getValue())));
        if (!served.isEmpty()) {
            lastServed = Optional.of(served.keySet());
            return served;
        }
        boolean overdue = System.nanoTime() - patientUntilNanos >= 0;
        return circuits.stream()
                .filter(circuit -> lastServed
                        .map(last -> last.contains(circuit))
                        .orElse(overdue && circuit.size().bytes() == minerSectorBytes))
                .collect(toMap(circuit -> circuit, _ -> SPARE_JOBS));
    }

    private static int jobs(CircuitId circuit, int devices) {
        return SPARE_JOBS + devices * (circuit.size().isProduction() ? 1 : SMALL_JOBS_A_DEVICE);
    }

    private static int count(ProofClient client, CircuitId circuit) {
        try {
            return !client.serves(circuit)
                    ? 0
                    : (int) client.devices().stream()
                            .filter(device -> serves(device, circuit))
                            .count();
        } catch (InvalidInputException _) {
            // The .vk has gone since the start.
            return 0;
        }
    }

    private static boolean serves(FarmDevice device, CircuitId circuit) {
        return device.state().equals("serving")
                && device.circuits().stream().anyMatch(srs -> srs.circuit().equals(circuit.toString()));
    }
}
