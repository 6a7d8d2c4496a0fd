package io.sealgrid.node.bench;

import com.google.common.math.Quantiles;
import io.sealgrid.client.PartitionReport;
import io.sealgrid.client.ProofClient;
import io.sealgrid.client.SectorProof;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.ForgingDevice.Partition;
import io.sealgrid.node.testing.Pace;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.porep.Sector;
import io.sealgrid.proofs.r1cs.Assignment;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/**
 * Measures the grid alone, with simulated devices; see {@code bin/farm-bench}. Nodes and clients talk over TCP on
 * loopback, in this one JVM. A partition is one of the 2 KiB circuit padded to the bytes of a 32 GiB one, and has content
 * of its own, so the cache of proofs is written but never hit.
 */
public final class FarmBenchmark {
    /** The values in a partition of {@code porep-32GiB}. */
    private static final int REAL_VALUES = 27_239;

    private static final int DEVICES_A_NODE = 8;
    private static final int DEPTH = 3;
    private static final Duration WARM_UP = Duration.ofSeconds(15);
    private static final int IDLE_SAMPLES = 100;

    private final Path params;
    private final Duration window;
    private final Sector many = realSize("sealed-2KiB-ni");
    private final AtomicLong variants = new AtomicLong();

    private FarmBenchmark(Path params, Duration window) {
        this.params = params;
        this.window = window;
    }

    /** The arguments are a temporary folder, and the seconds over which each rate is measured. */
    public static void main(String[] args) throws InterruptedException {
        ReferenceFiles.writeVerifyingKey("porep-2KiB", Path.of(args[0]));
        FarmBenchmark benchmark = new FarmBenchmark(Path.of(args[0]), Duration.ofSeconds(Long.parseLong(args[1])));
        System.out.printf(
                "simulated devices; %d CPUs; %d bytes a partition%n",
                Runtime.getRuntime().availableProcessors(),
                benchmark.many.partitions().getFirst().toBytes().length);
        ClientCost.print("sealed-2KiB");
        try {
            ClientCost.print("porep-32GiB");
        } catch (TestAbortedException absent) {
            System.out.println("porep-32GiB is left out: " + absent.getMessage());
        }
        benchmark.idle();
        System.out.println("devices  clients  summed rate/s  reached/s  share  CPU ms a partition");
        benchmark.loaded(1, 1);
        benchmark.loaded(8, 1);
        benchmark.loaded(64, 1);
        benchmark.loaded(64, 3);
    }

    /** From submission to verified proof, on a device that takes no time but that of forging. */
    private void idle() {
        Sector one = realSize("sealed-2KiB");
        try (TestFarm farm = new TestFarm()) {
            farm.addNode(new ForgingDevice("GPU-a", DEPTH));
            farm.addNode(new ForgingDevice("GPU-b", DEPTH));
            try (ProofClient client = farm.connect(params)) {
                List<Double> millis = Stream.generate(() ->
                                client.submit(variant(one)).join().elapsed().toNanos() / 1e6)
                        .limit(3 * IDLE_SAMPLES)
                        .toList()
                        .subList(2 * IDLE_SAMPLES, 3 * IDLE_SAMPLES);
                System.out.printf(
                        Locale.ROOT,
                        "added to a partition on an idle farm: median %.1f ms, 95th percentile %.1f ms%n",
                        Quantiles.median().compute(millis),
                        Quantiles.percentiles().index(95).compute(millis));
            }
        }
    }

    private void loaded(int devices, int clients) throws InterruptedException {
        List<Timed> cards = new ArrayList<>();
        for (int i = 0; i < devices; i++) {
            cards.add(new Timed("GPU-" + i, Duration.ofMillis(600 + 2_400L * i / Math.max(1, devices - 1))));
        }
        try (TestFarm farm = new TestFarm()) {
            for (int first = 0; first < devices; first += DEVICES_A_NODE) {
                farm.addNode(cards.stream()
                        .skip(first)
                        .limit(DEVICES_A_NODE)
                        .map(card -> card.device)
                        .toArray(ForgingDevice[]::new));
            }
            List<ProofClient> connected =
                    Stream.generate(() -> farm.connect(params)).limit(clients).toList();
            // A sector is open until its slowest device has finished, so it takes twice the permits to keep work
            // waiting.
            int sectors = 9 * devices / (13 * clients) + 2;
            List<Thread> feeders = connected.stream()
                    .map(client -> Thread.startVirtualThread(() -> feed(client, sectors)))
                    .toList();
            Thread.sleep(WARM_UP);
            long start = System.nanoTime();
            Duration cpu = cpuTime();
            cards.forEach(Timed::restart);
            Thread.sleep(window);
            double reached = cards.stream().mapToDouble(Timed::rate).sum();
            double summed = cards.stream()
                    .mapToDouble(card -> 1e9 / card.time.toNanos())
                    .sum();
            double cpuMillis = cpuTime().minus(cpu).toMillis() / (reached * (System.nanoTime() - start) / 1e9);
            for (Thread feeder : feeders) {
                feeder.interrupt();
                feeder.join();
            }
            connected.forEach(ProofClient::close);
            System.out.printf(
                    Locale.ROOT,
                    "%7d  %7d  %13.2f  %9.2f  %4.1f%%  %18.1f%n",
                    devices,
                    clients,
                    summed,
                    reached,
                    100 * reached / summed,
                    cpuMillis);
        }
    }

    private static Duration cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    /** Work that fails, or is done twice, would count towards a device's rate, so it ends the benchmark. */
    private void feed(ProofClient client, int sectors) {
        Semaphore room = new Semaphore(sectors);
        try {
            while (true) {
                room.acquire();
                CompletableFuture<SectorProof> pending = client.submit(variant(many));
                var _ = pending.whenComplete((proof, failure) -> {
                    if (failure == null
                            ? !proof.partitions().stream().allMatch(FarmBenchmark::isFirstTry)
                            : !pending.isCancelled()) {
                        System.out.println("a sector failed or was retried: " + failure);
                        Runtime.getRuntime().halt(1);
                    }
                    room.release();
                });
            }
        } catch (InterruptedException _) {
            // The window has ended.
        }
    }

    private static boolean isFirstTry(PartitionReport partition) {
        return partition.attempts() == 1 && !partition.reused();
    }

    /** Shares the values of the sector, as a reader's packed list would, and adds one of its own. */
    private Sector variant(Sector sector) {
        Fr mark = Fr.of(variants.incrementAndGet());
        return new Sector(sector.statement(), new AbstractList<>() {
            @Override
            public Assignment get(int k) {
                List<Fr> advice = new ArrayList<>(sector.partitions().get(k).advice());
                advice.set(0, mark);
                return new Assignment(sector.partitions().get(k).inputs(), advice);
            }

            @Override
            public int size() {
                return sector.partitions().size();
            }
        });
    }

    private static Sector realSize(String job) {
        Sector sector = TestFarm.sector(job);
        Assignment first = sector.partitions().getFirst();
        Random random = new Random(1);
        int missing = REAL_VALUES - first.inputs().size() - first.advice().size();
        return TestFarm.padded(
                sector, Stream.generate(() -> Fr.random(random)).limit(missing).toList());
    }

    /** A simulated device, and the times at which it finished partitions. */
    private static final class Timed {
        final ForgingDevice device;
        final Duration time;
        private long startNanos = System.nanoTime();
        private long lastNanos = startNanos;
        private int finished;

        Timed(String id, Duration time) {
            this.time = time;
            device = new ForgingDevice(id, DEPTH);
            device.onPartition(new Pace(time, this::finish));
        }

        /** Counts from the last finish, so that no partition is cut in two. */
        synchronized void restart() {
            startNanos = lastNanos;
            finished = 0;
        }

        /** Up to the last finish, unless the device has been idle since. */
        synchronized double rate() {
            return finished * 1e9 / (Math.max(lastNanos, System.nanoTime() - time.toNanos()) - startNanos);
        }

        private void finish(Partition partition) {
            synchronized (this) {
                lastNanos = System.nanoTime();
                finished++;
            }
            partition.prove();
        }
    }
}
