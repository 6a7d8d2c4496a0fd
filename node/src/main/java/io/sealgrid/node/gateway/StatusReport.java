package io.sealgrid.node.gateway;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import com.google.common.math.LongMath;
import io.sealgrid.client.FarmDevice;
import io.sealgrid.client.ProofClient;
import io.sealgrid.node.gateway.wire.GPUStatus;
import io.sealgrid.node.gateway.wire.GetStatusResponse;
import io.sealgrid.node.gateway.wire.QueueStatus;
import io.sealgrid.node.gateway.wire.SRSStatus;
import io.sealgrid.node.internal.intake.IntakeJob;
import io.sealgrid.node.internal.intake.IntakeMetrics;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.circuits.CircuitId;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** The farm and the gateway's queues, in the protocol's terms, which were made for one host. */
final class StatusReport {
    /** A node holds an SRS once, for all its devices. */
    private record Copy(String node, String circuit, long bytes, boolean loaded) {}

    private StatusReport() {}

    static boolean isServing(CompletableFuture<ProofClient> farm) {
        return devices(farm).stream().anyMatch(device -> device.state().equals("serving"));
    }

    static GetStatusResponse of(List<IntakeJob> jobs, IntakeMetrics metrics, CompletableFuture<ProofClient> farm) {
        GetStatusResponse.Builder status = GetStatusResponse.newBuilder()
                .setTotalProofsCompleted(metrics.total(Future.State.SUCCESS))
                .setTotalProofsFailed(metrics.total(Future.State.FAILED))
                .setUptimeSeconds(ManagementFactory.getRuntimeMXBean().getUptime() / 1000);
        List<FarmDevice> devices = devices(farm);
        devices.forEach(device -> status.addGpus(gpu(device, jobs).setOrdinal(status.getGpusCount())));
        status.setPinnedMemoryLimitBytes(
                devices.stream()
                        .collect(toMap(FarmDevice::node, FarmDevice::srsLimitBytes, Math::max))
                        .values()
                        .stream()
                        .reduce(0L, LongMath::saturatedAdd));
        copies(devices).forEach((name, copies) -> {
            CircuitId circuit = CircuitId.parse(name);
            long loaded =
                    copies.stream().filter(Copy::loaded).mapToLong(Copy::bytes).sum();
            status.setPinnedMemoryBytes(status.getPinnedMemoryBytes() + loaded)
                    .addLoadedSrs(SRSStatus.newBuilder()
                            .setCircuitId(WireNames.of(circuit))
                            .setTier(loaded > 0 ? SRSStatus.Tier.HOT : SRSStatus.Tier.COLD)
                            .setSizeBytes(copies.getFirst().bytes())
                            .setRefCount((int) jobs.stream()
                                    .filter(job -> job.step() == IntakeJob.Step.WITH_FARM
                                            && job.circuit().equals(Optional.of(circuit)))
                                    .count()));
        });
        for (CircuitId.Kind kind : CircuitId.Kind.values()) {
            List<IntakeJob> ofKind =
                    jobs.stream().filter(job -> job.kind() == kind).toList();
            int sent = (int) ofKind.stream()
                    .filter(job -> job.step() == IntakeJob.Step.WITH_FARM)
                    .count();
            status.addQueues(QueueStatus.newBuilder()
                    .setProofKind(WireNames.of(kind))
                    .setPending(ofKind.size() - sent)
                    .setInProgress(sent));
        }
        return status.build();
    }

    private static GPUStatus.Builder gpu(FarmDevice device, List<IntakeJob> jobs) {
        GPUStatus.Builder gpu = GPUStatus.newBuilder()
                .setName("%s: %s, %s".formatted(device.name(), device, device.state()))
                .setVramTotalBytes(device.memoryBytes())
                .setVramFreeBytes(Math.max(0, device.memoryBytes() - device.usedBytes()));
        device.oldestWork()
                .ifPresent(work -> gpu.setCurrentJobId(idOf(work, jobs))
                        .setCurrentProofKind(
                                WireNames.of(CircuitId.parse(work.circuit()).kind())));
        return gpu;
    }

    /** Another client's job has no id here, so it goes by its label. */
    private static String idOf(FarmDevice.Work work, List<IntakeJob> jobs) {
        return jobs.stream()
                .filter(job ->
                        job.step() == IntakeJob.Step.WITH_FARM && job.label().equals(work.job()))
                .map(IntakeJob::id)
                .findFirst()
                .orElse(Quoting.printable(work.job()));
    }

    private static Map<String, List<Copy>> copies(List<FarmDevice> devices) {
        return devices.stream()
                .flatMap(device -> device.circuits().stream()
                        .map(srs -> new Copy(
                                device.node(), srs.circuit(), srs.bytes(), srs.place() != FarmDevice.Place.DISK)))
                .distinct()
                .collect(groupingBy(Copy::circuit, TreeMap::new, toList()));
    }

    private static List<FarmDevice> devices(CompletableFuture<ProofClient> farm) {
        return farm.state() == Future.State.SUCCESS ? farm.resultNow().devices() : List.of();
    }
}
