package io.sealgrid.node.server;

import io.sealgrid.kernels.MemoryUse;
import io.sealgrid.node.internal.device.Admission;
import io.sealgrid.node.internal.device.DeviceReport;
import io.sealgrid.node.internal.device.Outcome;
import io.sealgrid.node.internal.srs.ServedKey;
import io.sealgrid.node.internal.srs.SrsStore;
import io.sealgrid.proofs.circuits.CircuitId;
import java.util.function.ToLongFunction;

/** Describes a device in the node's public terms. */
final class Snapshots {
    private Snapshots() {}

    static DeviceSnapshot of(DeviceReport report, SrsStore store) {
        return new DeviceSnapshot(
                report.info(),
                report.state(),
                report.reason(),
                report.depth(),
                new MemoryUse(
                        sum(report, MemoryUse::deviceBytes),
                        sum(report, MemoryUse::residentSrsBytes),
                        sum(report, MemoryUse::streamedSrsBytes)),
                store.served().stream()
                        .map(ServedKey::circuit)
                        .filter(store::isLoaded)
                        .map(CircuitId::toString)
                        .toList(),
                report.resident().stream().map(CircuitId::toString).toList(),
                report.running().stream().map(Snapshots::running).toList(),
                report.waitingClients(),
                new DeviceSnapshot.Counts(
                        report.counted(Outcome.PROVED),
                        report.counted(Outcome.FAILED),
                        report.counted(Outcome.BAD_INPUT),
                        report.counted(Outcome.REUSED)));
    }

    private static DeviceSnapshot.Running running(Admission admission) {
        return new DeviceSnapshot.Running(
                admission.job(), admission.partition(), admission.circuit().toString(), admission.startNanos());
    }

    private static long sum(DeviceReport report, ToLongFunction<MemoryUse> part) {
        return report.memory().stream().mapToLong(part).sum();
    }
}
