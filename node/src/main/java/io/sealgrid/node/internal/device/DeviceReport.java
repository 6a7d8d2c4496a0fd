package io.sealgrid.node.internal.device;

import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.DeviceState;
import io.sealgrid.kernels.DeviceInfo;
import io.sealgrid.kernels.MemoryUse;
import io.sealgrid.proofs.circuits.CircuitId;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One device at one moment, from which its advert and its status are both made.
 *
 * @param reason why it is quarantined, to whom it is lent, or empty
 * @param depth the partitions that it works on at once
 * @param permits those that it admits at once
 * @param memory that of each of its provers
 * @param resident the circuits that its provers have
 * @param offers how near each key of the node is to it
 * @param srsLimitBytes the node's budget for those keys
 * @param running oldest first
 */
public record DeviceReport(
        DeviceInfo info,
        DeviceState state,
        String reason,
        int depth,
        int permits,
        List<MemoryUse> memory,
        List<CircuitId> resident,
        List<Advert.Offer> offers,
        long srsLimitBytes,
        List<Admission> running,
        int waitingClients,
        Map<Outcome, Long> counts) {
    public long counted(Outcome outcome) {
        return counts.getOrDefault(outcome, 0L);
    }

    public Advert.Device advert() {
        Optional<Admission> oldest = running.stream().findFirst();
        Advert.Use use = new Advert.Use(
                memory.stream().mapToLong(MemoryUse::deviceBytes).sum(),
                oldest.map(Admission::job).orElse(""),
                oldest.map(work -> work.circuit().toString()).orElse(""),
                srsLimitBytes);
        return new Advert.Device(
                info.id(), info.name(), info.memoryBytes(), permits, running.size(), offers, state, reason, use);
    }
}
