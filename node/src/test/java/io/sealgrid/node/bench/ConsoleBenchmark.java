package io.sealgrid.node.bench;

import com.google.common.base.Throwables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.net.HostAndPort;
import io.sealgrid.client.Priority;
import io.sealgrid.client.ProofClient;
import io.sealgrid.client.SectorProof;
import io.sealgrid.client.SubmitOptions;
import io.sealgrid.client.cluster.ClusterSettings;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.kernels.Device;
import io.sealgrid.node.internal.frontends.FrontEnd;
import io.sealgrid.node.internal.frontends.FrontEndOptions;
import io.sealgrid.node.internal.intake.Farm;
import io.sealgrid.node.internal.intake.Intake;
import io.sealgrid.node.internal.intake.IntakeJob;
import io.sealgrid.node.internal.intake.IntakeRules;
import io.sealgrid.node.internal.intake.JobRequest;
import io.sealgrid.node.internal.intake.Payload;
import io.sealgrid.node.internal.journal.Journal;
import io.sealgrid.node.internal.journal.LongHistory;
import io.sealgrid.node.internal.web.ConsoleServer;
import io.sealgrid.node.internal.web.Exposure;
import io.sealgrid.node.monitoring.Monitor;
import io.sealgrid.node.testing.ForgingDevice;
import io.sealgrid.node.testing.Pace;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/**
 * Times the console's routes on a large farm, and compares the farm's throughput with and without a console. The nodes, the
 * front end and the console are members of their own, but share this process and its cores. {@code bin/console-bench} runs it.
 */
public final class ConsoleBenchmark {
    private static final int DEVICES = 100;
    private static final int UNFINISHED = 1000;

    /** What an open tab of each page asks for, every 2 s. */
    private static final List<String> OPEN = List.of("overview", "activity", "devices", "jobs", "usage");

    /** The first four are the queries of {@code sealgrid jobs}, which asks the farm in the same way. */
    private static final List<String> OTHERS = List.of(
            "jobs?state=unfinished&limit=10000",
            "jobs?limit=1000",
            "jobs?limit=1000&q=f01007",
            "jobs/00000fa0",
            "jobs?q=f01007/500007",
            "jobs?state=failed",
            "jobs?q=f09999",
            "jobs?q=matches+nothing",
            "jobs.csv?limit=10000",
            "activity?range=7d",
            "usage?days=90",
            "usage.csv?days=90");

    private record Phase(double partitionsPerSecond, double cores) {}

    private final Duration phase;
    private final Duration partition;
    private final int nodes;
    private final int history;
    private final List<Queue<Long>> finishes = new ArrayList<>();
    private final HostAndPort page = TestFarm.freeAddress();
    private final HttpClient http = HttpClient.newBuilder()
            .proxy(HttpClient.Builder.NO_PROXY)
            .version(HttpClient.Version.HTTP_1_1)
            .build();
    private long slowestMillis;

    private ConsoleBenchmark(Duration phase, Duration partition, int nodes, int history) {
        this.phase = phase;
        this.partition = partition;
        this.nodes = nodes;
        this.history = history;
    }

    /** The arguments are those of {@code bin/console-bench}. By default a partition takes an H100's time. */
    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory("console-bench");
        int status = 1;
        try {
            new ConsoleBenchmark(
                            Duration.ofSeconds(args.length > 0 ? Long.parseLong(args[0]) : 16),
                            Duration.ofMillis(args.length > 1 ? Long.parseLong(args[1]) : 890),
                            args.length > 2 ? Integer.parseInt(args[2]) : 20,
                            args.length > 3 ? Integer.parseInt(args[3]) : 1_000_000)
                    .run(folder);
            status = 0;
        } catch (Exception failure) {
            System.err.println(Throwables.getStackTraceAsString(failure));
        } finally {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
            System.exit(status);
        }
    }

    private void run(Path folder) throws Exception {
        FutureTask<Boolean> written = new FutureTask<>(() -> {
            LongHistory.write(folder.resolve(Journal.FILE), history);
            return true;
        });
        Thread.ofPlatform().start(written);
        ReferenceFiles.writeVerifyingKey(TestFarm.CIRCUIT.toString(), folder);
        FrontEndOptions options = new FrontEndOptions();
        options.state = folder;
        try (TestFarm farm = startFarm();
                ProofClient client = ProofClient.builder(folder)
                        .testParams(true)
                        .maxPending(Integer.MAX_VALUE)
                        .cluster(farm.address())
                        .connect()) {
            written.get();
            Intake intake = new Intake(CompletableFuture.completedFuture(Farm.of(client)), IntakeRules.patient());
            try (FrontEnd _ = options.open("gateway", intake);
                    intake) {
                keepFull(intake);
                compare(new ClusterSettings(Optional.empty(), List.of(HostAndPort.fromString(farm.address()))), intake);
            }
        }
    }

    private TestFarm startFarm() {
        TestFarm farm = new TestFarm();
        for (int node = 0; node < nodes; node++) {
            Device[] devices = Stream.generate(this::device)
                    .limit((DEVICES + node) / nodes)
                    .toArray(Device[]::new);
            Monitor monitor = new Monitor(1);
            ProvingKey key = TestFarm.hollowKey(TestFarm.CIRCUIT);
            monitor.follow(farm.addNode(membership -> TestFarm.plan(
                    () -> monitor.follow(membership.get()), (_, _) -> key, TestFarm::randomBlinding, devices)));
        }
        return farm;
    }

    private Device device() {
        ForgingDevice device = new ForgingDevice("GPU-" + finishes.size(), 2);
        Queue<Long> times = new ConcurrentLinkedQueue<>();
        finishes.add(times);
        device.onPartition(new Pace(partition, finished -> {
            times.add(System.nanoTime());
            finished.prove();
        }));
        return device;
    }

    /** With jobs of one partition, so ten times as many end as on a farm of real sectors. */
    private static void keepFull(Intake intake) {
        ProofJob job = TestFarm.sector("sealed-2KiB");
        Runnable submit = () -> intake.submit(new JobRequest(
                job.circuit().kind(),
                "live",
                Priority.NORMAL,
                Optional.empty(),
                SubmitOptions.defaults().withReuse(false),
                Payload.of(job)));
        intake.listen(new Intake.Listener() {
            @Override
            public void ended(IntakeJob ended, Future<SectorProof> outcome) {
                if (outcome.state() == Future.State.SUCCESS) {
                    submit.run();
                }
            }
        });
        for (int i = 0; i < UNFINISHED; i++) {
            submit.run();
        }
    }

    private void compare(ClusterSettings farm, Intake intake) throws IOException, InterruptedException {
        Thread.sleep(phase);
        Phase before = measure(List.of());
        Phase open;
        try (ConsoleServer _ = ConsoleServer.start(
                new Exposure(page, Optional.empty(), Optional.empty(), false), () -> Membership.client(farm))) {
            while (get("overview").statusCode() != 200) {
                Thread.sleep(200);
            }
            System.out.printf(
                    "%d simulated devices on %d nodes, %d unfinished jobs, %d in the history%n",
                    finishes.size(), nodes, intake.unfinished().size(), history);
            for (String route : Stream.concat(OPEN.stream(), OTHERS.stream()).toList()) {
                System.out.printf("%-36s first %4d ms, again %4d ms%n", route, time(route), time(route));
            }
            open = measure(OPEN);
        }
        Phase after = measure(List.of());
        double without = (before.partitionsPerSecond() + after.partitionsPerSecond()) / 2;
        System.out.printf(
                "partitions a second, of %.2f at most: %.2f before, %.2f with all four pages open, %.2f after; cost %.2f%%%n",
                DEVICES * 1e3 / partition.toMillis(),
                before.partitionsPerSecond(),
                open.partitionsPerSecond(),
                after.partitionsPerSecond(),
                100 * (1 - open.partitionsPerSecond() / without));
        System.out.printf(
                "before and after differ by %.2f%%, which is the noise; the slowest of all answers took %d ms%n",
                100 * Math.abs(before.partitionsPerSecond() - after.partitionsPerSecond()) / without, slowestMillis);
        System.out.printf("cores of this process: %.2f, %.2f, %.2f%n", before.cores(), open.cores(), after.cores());
    }

    /** The devices finish in waves, so each one's rate is taken between its own first and last partition. */
    private Phase measure(List<String> routes) throws IOException, InterruptedException {
        finishes.forEach(Queue::clear);
        long start = System.nanoTime();
        Duration cpu = cpu();
        for (long due = start; due - start < phase.toNanos(); ) {
            for (String route : routes) {
                time(route);
            }
            due += Duration.ofSeconds(2).toNanos();
            Thread.sleep(Duration.ofNanos(due - System.nanoTime()));
        }
        double rate = 0;
        for (Queue<Long> device : finishes) {
            LongSummaryStatistics times =
                    device.stream().mapToLong(time -> time).summaryStatistics();
            rate += times.getCount() < 2 ? 0 : (times.getCount() - 1) * 1e9 / (times.getMax() - times.getMin());
        }
        return new Phase(rate, (double) cpu().minus(cpu).toNanos() / (System.nanoTime() - start));
    }

    private long time(String route) throws IOException, InterruptedException {
        long start = System.nanoTime();
        HttpResponse<String> response = get(route);
        long millis = Duration.ofNanos(System.nanoTime() - start).toMillis();
        if (response.statusCode() != 200 || response.body().contains("\"gaps\":[\"")) {
            throw new IOException(route + " has no whole answer: " + response.body());
        }
        slowestMillis = Math.max(slowestMillis, millis);
        return millis;
    }

    private HttpResponse<String> get(String route) throws IOException, InterruptedException {
        return http.send(
                HttpRequest.newBuilder(URI.create("http://" + page + "/api/" + route))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private static Duration cpu() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
}
