package io.sealgrid.node.internal.lotus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.sealgrid.kernels.ProverOptions;
import io.sealgrid.node.cli.Main;
import io.sealgrid.node.server.SrsBudget;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.ForgingDevice.Partition;
import io.sealgrid.node.testing.Pace;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.groth16.Srs;
import io.sealgrid.proofs.groth16.SrsLayout;
import io.sealgrid.proofs.groth16.VerifyingKey;
import io.sealgrid.proofs.host.MemoryBlock;
import io.sealgrid.proofs.r1cs.Circuit;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Measures how busy {@code lotus-worker} keeps simulated devices; see {@code bin/lotus-bench}. The worker is a process with
 * the launcher's heap. The nodes and a double of the miner, whose queue never empties, are in this JVM. Each job is a 32 GiB
 * sector with partitions of its own.
 */
public final class LotusBenchmark {
    private static final CircuitId CIRCUIT = CircuitId.parse("porep-32GiB");
    private static final int NODES = 2;
    private static final int INTERVALS = 6;

    private final AtomicInteger proved = new AtomicInteger();
    private final CompletableFuture<String> fault = new CompletableFuture<>();
    private final List<Card> cards;

    /** The command, which also prints its live heap for each line of input. */
    public static final class Worker {
        private Worker() {}

        public static void main(String[] args) {
            Thread.ofPlatform().daemon().start(() -> {
                new BufferedReader(new InputStreamReader(System.in, UTF_8))
                        .lines()
                        .forEach(_ -> {
                            System.gc();
                            System.out.println(ManagementFactory.getMemoryMXBean()
                                    .getHeapMemoryUsage()
                                    .getUsed());
                        });
                Runtime.getRuntime().halt(0);
            });
            Main.main(args);
        }
    }

    /** A simulated device, and how long it has worked. */
    private static final class Card {
        final ForgingDevice device;
        private final long partitionNanos;
        private long freeAt = System.nanoTime();
        private long givenNanos;

        Card(int number, Duration time) {
            partitionNanos = time.toNanos();
            device = new ForgingDevice("GPU-" + number, 3);
            Pace pace = new Pace(time, Partition::prove);
            device.onPartition(partition -> {
                give();
                pace.accept(partition);
            });
        }

        synchronized long busyNanos(long now) {
            return givenNanos - Math.max(0, freeAt - now);
        }

        private synchronized void give() {
            freeAt = Math.max(freeAt, System.nanoTime()) + partitionNanos;
            givenNanos += partitionNanos;
        }
    }

    private LotusBenchmark(Duration partitionTime, int devices) {
        cards = IntStream.range(0, devices)
                .mapToObj(i -> new Card(i, partitionTime))
                .toList();
    }

    /** The arguments are the seconds that a device takes for a partition, those of the measurement, and the devices. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("sealgrid-lotus-bench");
        int status = 1;
        try {
            new LotusBenchmark(seconds(args[0]), Integer.parseInt(args[2])).run(folder, seconds(args[1]));
            status = 0;
        } catch (IOException | RuntimeException failure) {
            System.err.println("the benchmark has failed: " + failure);
        } finally {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
            Runtime.getRuntime().halt(status);
        }
    }

    private void run(Path folder, Duration window) throws IOException, InterruptedException {
        ReferenceFiles.writeVerifyingKey(CIRCUIT.toString(), folder);
        Supplier<MinerJob> sectors = MinerJob.sectors(CIRCUIT.toString());
        System.out.printf(
                "%d simulated devices; %d CPUs; %d bytes a call%n",
                cards.size(),
                Runtime.getRuntime().availableProcessors(),
                sectors.get().request().size());
        TestFarm farm = new TestFarm();
        for (List<Card> host : Lists.partition(cards, Math.ceilDiv(cards.size(), NODES))) {
            ForgingDevice[] devices = host.stream().map(card -> card.device).toArray(ForgingDevice[]::new);
            farm.addNode(membership -> TestFarm.plan(
                    membership,
                    List.of(CIRCUIT),
                    (circuit, _) -> keyWithoutPoints(circuit),
                    SrsBudget.AUTOMATIC,
                    ProverOptions.defaults(),
                    devices));
        }
        try (MinerDouble miner = new MinerDouble(CIRCUIT.size().bytes(), Duration.ofMillis(200))) {
            IntStream.range(0, 2 * cards.size() + 2).forEach(_ -> feed(miner, sectors));
            Process worker = start(folder, farm.address(), miner);
            try {
                TestFarm.await(() ->
                        !worker.isAlive() || cards.stream().allMatch(card -> card.busyNanos(System.nanoTime()) > 0));
                measure(worker, miner, window);
            } finally {
                worker.destroyForcibly().waitFor();
            }
        }
    }

    /** It begins once every device has had work. */
    private void measure(Process worker, MinerDouble miner, Duration window) throws IOException, InterruptedException {
        System.out.println("second   busy  sectors  in flight  live heap MB  resident MB  worker's CPU s");
        long start = System.nanoTime();
        long busyAtStart = busyNanos(start);
        long last = start;
        long busyAtLast = busyAtStart;
        Writer asking = worker.outputWriter(UTF_8);
        for (int i = 1; i <= INTERVALS; i++) {
            Thread.sleep(Duration.ofNanos(start + window.toNanos() * i / INTERVALS - System.nanoTime()));
            if (fault.isDone() || !worker.isAlive()) {
                throw new IOException(fault.getNow("the worker has exited"));
            }
            long now = System.nanoTime();
            long busy = busyNanos(now);
            asking.append('\n').flush();
            System.out.printf(
                    Locale.ROOT,
                    "%6.0f %5.1f%% %8d %10d %13d %12d %15d%n",
                    (now - start) / 1e9,
                    100.0 * (busy - busyAtLast) / cards.size() / (now - last),
                    proved.get(),
                    miner.takePeak(),
                    Long.parseLong(worker.inputReader(UTF_8).readLine()) / 1_000_000,
                    residentBytes(worker) / 1_000_000,
                    worker.info().totalCpuDuration().orElseThrow().toSeconds());
            last = now;
            busyAtLast = busy;
        }
        System.out.printf(
                Locale.ROOT, "busy: %.1f%%%n", 100.0 * (busyAtLast - busyAtStart) / cards.size() / (last - start));
    }

    private long busyNanos(long now) {
        return cards.stream().mapToLong(card -> card.busyNanos(now)).sum();
    }

    private void feed(MinerDouble miner, Supplier<MinerJob> sectors) {
        MinerJob job = sectors.get();
        var _ = miner.seal(job).whenComplete((proof, failure) -> {
            if (failure != null || (proved.incrementAndGet() == 1 && !job.isProvedBy(proof))) {
                fault.complete("a sector has no valid proof: " + failure);
            }
            feed(miner, sectors);
        });
    }

    /** Linux would not map the 44 GiB of a hollow key on a smaller host. */
    private static ProvingKey keyWithoutPoints(CircuitId id) {
        Circuit circuit = id.compile();
        VerifyingKey vk = VerifyingKey.fromBytes(ReferenceFiles.verifyingKey(id.toString()));
        return new ProvingKey(circuit, new Srs(vk, SrsLayout.of(circuit), false, Map.of(), MemoryBlock.allocate(1)));
    }

    private static Process start(Path folder, String farm, MinerDouble miner) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-Xmx2g", "-XX:+ExitOnOutOfMemoryError", "--class-path"));
        command.addAll(List.of(System.getProperty("java.class.path"), Worker.class.getName(), "lotus-worker"));
        command.addAll(List.of("--params", folder.toString(), "--test-params", "--cluster", farm));
        command.addAll(List.of("--listen", TestFarm.freeAddress().toString(), "--state", folder + "/state"));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().putAll(miner.environment(MinerDouble.ADMIN_TOKEN));
        return builder.start();
    }

    private static long residentBytes(Process process) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                .filter(line -> line.startsWith("VmRSS:"))
                .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }

    private static Duration seconds(String text) {
        return Duration.parse("PT" + text + "S");
    }
}
