package io.sealgrid.node.gateway;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Futures;
import com.google.protobuf.ByteString;
import io.sealgrid.node.gateway.wire.AwaitProofResponse;
import io.sealgrid.node.gateway.wire.ProofKind;
import io.sealgrid.node.gateway.wire.SubmitProofRequest;
import io.sealgrid.node.gateway.wire.SubmitProofResponse;
import io.sealgrid.node.testing.GatewayClient;
import io.sealgrid.node.testing.StalledCaller;
import io.sealgrid.node.testing.TestFarm;
import io.sealgrid.node.testing.UniqueRequests;
import io.sealgrid.proofs.testing.ReferenceFiles;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.tukaani.xz.XZInputStream;

/** Times urgent calls to a {@link SimulatedGateway}, alone and beside uploads; see {@code bin/gateway-bench}. */
public final class GatewayBenchmark {
    private static final int UPLOADS = 20;
    private static final int STALLED = 12;
    private static final int SECTOR_BYTES = 51_000_000;
    private static final int WINDOW_SECTORS = 2_349;
    private static final Duration WARM_UP = Duration.ofSeconds(6);
    private static final Duration ALONE = Duration.ofSeconds(5);
    private static final Duration LOADED = Duration.ofSeconds(9);
    private static final Duration PAUSE = Duration.ofMillis(5);

    /** A Window PoSt is itself a large upload, so it is timed after the others, and a few times only. */
    private static final int WINDOW_CALLS = 3;

    private final HostAndPort address = TestFarm.freeAddress();
    private final GatewayClient sealing = new GatewayClient(address.toString());
    private final GatewayClient post = new GatewayClient(address.toString());
    private final UniqueRequests winning = new UniqueRequests("winning-2KiB");
    private final AtomicInteger requests = new AtomicInteger();
    private final Map<AwaitProofResponse.Status, Integer> uploaded = new ConcurrentHashMap<>();
    private final ByteString sector;

    private interface Step {
        void run() throws Exception;
    }

    private GatewayBenchmark(ByteString sector) {
        this.sector = sector;
    }

    /** The argument, if any, is a sector's job to upload, plain or in xz. */
    public static void main(String[] args) throws Exception {
        GatewayBenchmark benchmark = new GatewayBenchmark(args.length == 0 ? paddedSector() : read(Path.of(args[0])));
        Path folder = Files.createTempDirectory("sealgrid-gateway-bench-");
        Process gateway = benchmark.startGateway(folder);
        try {
            if (gateway.getInputStream().read() < 0) {
                throw new IllegalStateException(
                        "the gateway did not start: " + Files.readString(folder.resolve("log")));
            }
            benchmark.run();
        } finally {
            gateway.destroyForcibly().waitFor();
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        System.exit(0);
    }

    private Process startGateway(Path folder) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of(
                "-Xmx2g",
                "-XX:+ExitOnOutOfMemoryError",
                "-Djava.io.tmpdir=" + folder,
                "--class-path=" + System.getProperty("java.class.path"),
                SimulatedGateway.class.getName(),
                folder.toString(),
                address.toString()));
        return new ProcessBuilder(command)
                .redirectError(folder.resolve("log").toFile())
                .start();
    }

    private void run() throws Exception {
        upload();
        measure(WARM_UP);
        Map<String, List<Double>> alone = measure(ALONE);
        uploaded.clear();

        List<StalledCaller> stalled = new ArrayList<>();
        while (stalled.size() < STALLED) {
            stalled.add(new StalledCaller(address).stall(ProofKind.forNumber(1 + stalled.size() % 4)));
        }
        long start = System.nanoTime();
        List<Future<?>> uploaders = new ArrayList<>();
        Executor threads = task -> Thread.ofPlatform().daemon().start(task);
        while (uploaders.size() < UPLOADS) {
            uploaders.add(CompletableFuture.runAsync(
                    () -> {
                        while (true) {
                            upload();
                        }
                    },
                    threads));
        }
        Map<String, List<Double>> loaded = measure(LOADED);
        for (Future<?> uploader : uploaders) {
            if (uploader.isDone()) {
                uploader.get();
            }
        }

        System.out.printf(
                Locale.ROOT,
                "%d CPUs; %d uploads of %.0f MB on one connection, and %d stalled; in %.1f s they ended as %s%n",
                Runtime.getRuntime().availableProcessors(),
                UPLOADS,
                sector.size() / 1e6,
                STALLED,
                (System.nanoTime() - start) / 1e9,
                uploaded);
        System.out.printf(
                "%-46s %24s %24s %7s%n", "ms: median, 90th and 99th percentile", "alone", "beside them", "ratio");
        alone.forEach((name, times) -> {
            List<Double> beside = requireNonNull(loaded.get(name));
            System.out.printf(
                    Locale.ROOT,
                    "%-46s %s %s %7.2f%n",
                    name,
                    spread(times),
                    spread(beside),
                    Quantiles.median().compute(beside) / Quantiles.median().compute(times));
        });
    }

    private Map<String, List<Double>> measure(Duration length) throws Exception {
        Map<String, List<Double>> millis = new LinkedHashMap<>();
        for (long end = System.nanoTime() + length.toNanos(); System.nanoTime() < end; ) {
            time(millis, "Winning PoSt", () -> proveWinning(post));
            time(millis, "GetStatus", post::status);
            time(millis, "Winning PoSt, on the uploads' connection", () -> proveWinning(sealing));
            time(millis, "GetStatus, on the uploads' connection", sealing::status);
        }
        for (int i = 0; i < WINDOW_CALLS; i++) {
            time(millis, "Window PoSt of 51 MB, until it has arrived", this::submitWindow);
        }
        return millis;
    }

    private static void time(Map<String, List<Double>> millis, String name, Step call) throws Exception {
        Thread.sleep(PAUSE);
        long start = System.nanoTime();
        call.run();
        millis.computeIfAbsent(name, _ -> new ArrayList<>()).add((System.nanoTime() - start) / 1e6);
    }

    private void proveWinning(GatewayClient client) throws Exception {
        AwaitProofResponse result = client.prove(winning.next()).get().getResult();
        checkState(result.getStatus() == AwaitProofResponse.Status.COMPLETED, result.getErrorMessage());
    }

    /** Its vanilla proofs are zeros, so it fails once it is read. */
    private void submitWindow() {
        post.call(
                "SubmitProof",
                SubmitProofRequest.newBuilder()
                        .setRequestId("window " + requests.incrementAndGet())
                        .setProofKind(ProofKind.WINDOW_POST_PARTITION)
                        .setRegisteredProof(13)
                        .addAllVanillaProofs(Collections.nCopies(
                                WINDOW_SECTORS, ByteString.copyFrom(new byte[SECTOR_BYTES / WINDOW_SECTORS]))),
                SubmitProofResponse.getDefaultInstance());
    }

    private void upload() {
        SubmitProofRequest.Builder request = SubmitProofRequest.newBuilder()
                .setRequestId("sector " + requests.incrementAndGet())
                .setProofKind(ProofKind.POREP_SEAL_COMMIT)
                .setVanillaProof(sector);
        uploaded.merge(Futures.getUnchecked(sealing.prove(request)).getResult().getStatus(), 1, Integer::sum);
    }

    private static String spread(List<Double> millis) {
        Map<Integer, Double> at = Quantiles.percentiles().indexes(50, 90, 99).compute(millis);
        return String.format(Locale.ROOT, "%8.2f%8.2f%8.2f", at.get(50), at.get(90), at.get(99));
    }

    /** A 2 KiB sector with as many numbers to parse as one of 32 GiB, under a key that means nothing. */
    private static ByteString paddedSector() {
        ByteString job = ByteString.copyFrom(ReferenceFiles.job("sealed-2KiB"));
        return ByteString.copyFromUtf8("{\"padding\":[" + "1234,".repeat((SECTOR_BYTES - job.size()) / 5) + "0],")
                .concat(job.substring(1));
    }

    private static ByteString read(Path job) throws IOException {
        try (InputStream file = Files.newInputStream(job);
                InputStream in = job.toString().endsWith(".xz") ? new XZInputStream(file) : file) {
            return ByteString.copyFrom(in.readAllBytes());
        }
    }
}
