package io.sealgrid.node.monitoring;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.EvictingQueue;
import com.google.common.math.Quantiles;
import io.sealgrid.client.internal.jobs.DeviceTime;
import io.sealgrid.client.internal.jobs.JobDesk;
import io.sealgrid.client.internal.questions.Answerers;
import io.sealgrid.client.internal.wire.JobMessages.Answer;
import io.sealgrid.client.internal.wire.JobMessages.Card;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.kernels.DeviceInfo;
import io.sealgrid.kernels.internal.sensors.Nvml;
import io.sealgrid.node.server.ProvedPartition;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.apache.ignite.Ignite;

/** Tells the console how fast and how hot a node's cards are. Thread-safe. */
final class CardReports {
    private static final int PARTITIONS_KEPT = 15;
    private static final int PARTITIONS_NEEDED = 3;
    private static final Supplier<Optional<Nvml>> NVML = Suppliers.memoize(() -> Nvml.open(Nvml.LIBRARY));

    private final Supplier<List<DeviceInfo>> devices;
    private final Map<String, Map<String, EvictingQueue<Long>>> microsByDeviceAndCircuit = new HashMap<>();
    private final Semaphore reading = new Semaphore(1);
    private final Cache<String, Nvml.Reading> readings =
            CacheBuilder.newBuilder().expireAfterWrite(Duration.ofSeconds(20)).build();

    CardReports(Supplier<List<DeviceInfo>> devices) {
        this.devices = devices;
    }

    void installOn(Ignite member) {
        String node = member.cluster().localNode().consistentId().toString();
        var _ = Answerers.of(member)
                .add(JobDesk.inBytes(question -> question.hasOverview() ? answer(node) : Answer.getDefaultInstance()));
    }

    void proved(ProvedPartition proved) {
        Duration time = DeviceTime.of(proved.proof().spans().stream()
                .map(span -> new Reply.Span(
                        span.lane().name().toLowerCase(Locale.ROOT), span.stage(), span.startNanos(), span.endNanos()))
                .toList());
        synchronized (this) {
            microsByDeviceAndCircuit
                    .computeIfAbsent(proved.device(), _ -> new HashMap<>())
                    .computeIfAbsent(proved.circuit(), _ -> EvictingQueue.create(PARTITIONS_KEPT))
                    .add(time.toNanos() / 1000);
        }
    }

    private Answer answer(String node) {
        List<DeviceInfo> all = devices.get();
        readSensors(all.stream().filter(DeviceInfo::gpu).map(DeviceInfo::id).toList());
        return Answer.newBuilder()
                .addAllCards(all.stream().map(device -> card(node, device.id())).toList())
                .build();
    }

    /** For the next answer, since NVML can hang. Nothing is read while nobody asks. */
    private void readSensors(List<String> gpus) {
        if (!gpus.isEmpty() && reading.tryAcquire()) {
            Thread.ofPlatform().daemon().name("sealgrid-sensors").start(() -> {
                try {
                    for (String gpu : gpus) {
                        NVML.get().flatMap(nvml -> nvml.read(gpu)).ifPresent(read -> readings.put(gpu, read));
                    }
                } finally {
                    reading.release();
                }
            });
        }
    }

    private synchronized Card card(String node, String id) {
        Card.Builder card = Card.newBuilder().setNode(node).setId(id);
        Nvml.Reading last = readings.getIfPresent(id);
        if (last != null) {
            last.celsius().ifPresent(card::setCelsius);
            last.milliwatts().ifPresent(card::setMilliwatts);
            last.limitMilliwatts().ifPresent(card::setLimitMilliwatts);
        }
        microsByDeviceAndCircuit.getOrDefault(id, Map.of()).forEach((circuit, micros) -> {
            if (micros.size() >= PARTITIONS_NEEDED) {
                card.putPartitionMicros(circuit, Math.round(Quantiles.median().compute(micros)));
            }
        });
        return card.build();
    }
}
