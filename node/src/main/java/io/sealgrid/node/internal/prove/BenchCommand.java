package io.sealgrid.node.internal.prove;

import com.google.common.base.Suppliers;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.sealgrid.client.ProofClient;
import io.sealgrid.node.bench.Benchmark;
import io.sealgrid.node.bench.Report;
import io.sealgrid.node.internal.farm.EmbeddedGrid;
import io.sealgrid.node.internal.farm.KeySources;
import io.sealgrid.node.internal.options.CircuitNames;
import io.sealgrid.node.internal.options.Count;
import io.sealgrid.node.internal.options.DerivedOption;
import io.sealgrid.node.internal.options.ProverFlags;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.internal.process.ExitCode;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.node.server.NodePlan.KeySource;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.groth16.ProvingKey;
import io.sealgrid.proofs.internal.files.FileFailures;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.params.ParameterFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "bench",
        description = {
            "Measure the whole path from a job's file to its verified proof.",
            "Proves one sector to warm up, one alone, and then several without a pause."
        },
        footer = {"", "Example: sealgrid bench porep-32GiB --derived-from-secrets --sectors 20 --trace trace.json"})
public final class BenchCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(
            index = "0",
            paramLabel = "CIRCUIT",
            completionCandidates = CircuitNames.class,
            description = CircuitNames.DESCRIPTION)
    CircuitId circuit;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "JOB",
            description = JobOptions.JOB + " Default: a bundled partition, as often as a sector has partitions.")
    @Nullable
    Path file;

    @Option(
            names = "--params",
            paramLabel = "DIR",
            description = "The folder of .params and .vk files. Default: make a test SRS in memory.")
    @Nullable
    Path dir;

    @Option(names = "--test-params", description = "Accept files without the official digest.")
    boolean testParams;

    @Option(
            names = "--derived-from-secrets",
            description = "Give the test SRS in memory the points that 'params derive' would.")
    boolean fromSecrets;

    @Option(names = "--sectors", paramLabel = "N", description = "The sectors to prove without a pause. Default: 5.")
    Count sectors = new Count(5);

    @Option(names = "--json", description = "Print the report as JSON.")
    boolean json;

    @Option(names = "--trace", paramLabel = "FILE", description = "Write a trace for Perfetto.")
    @Nullable
    Path trace;

    @Option(names = "--proof", paramLabel = "FILE", description = "Write the last proof in hex.")
    @Nullable
    Path proof;

    @Mixin
    JobOptions job = new JobOptions();

    @Mixin
    DerivedOption derived = new DerivedOption();

    @Mixin
    ProverFlags prover = new ProverFlags();

    /** What the node has loaded, which the options alone do not tell. */
    private volatile boolean keyIsDerived;

    public BenchCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws InterruptedException, ExecutionException, IOException {
        Duration launch = Duration.ofMillis(ManagementFactory.getRuntimeMXBean().getUptime());
        requireWritable(trace);
        requireWritable(proof);
        if (fromSecrets && dir != null) {
            throw new InvalidInputException(
                    "--derived-from-secrets does not go with --params; run 'sealgrid params derive'");
        }
        Supplier<ProofJob> jobs = jobs();
        Report report;
        try (ProgressBar bar = context.progressBar()) {
            report = dir == null ? withTestSetup(jobs, launch, bar) : withFiles(dir, jobs, launch, bar);
        }
        report = report.about((file == null ? jobs.get() : file).toString(), describeKey());
        context.print(json ? report.json() : report.text());
        if (proof != null) {
            write(proof, report.lastProofHex() + "\n");
        }
        if (trace != null) {
            write(trace, report.trace());
        }
        return ExitCode.OK;
    }

    /** A file is parsed anew on each call. */
    private Supplier<ProofJob> jobs() {
        Path given = file;
        if (given == null) {
            return Suppliers.ofInstance(BundledJob.of(circuit));
        }
        CircuitId needed = job.read(given).circuit();
        if (!needed.equals(circuit)) {
            throw new InvalidInputException("%s is a job of %s, not of %s".formatted(given, needed, circuit));
        }
        return () -> job.read(given);
    }

    private String describeKey() {
        if (dir == null) {
            return "a test SRS in memory, "
                    + (keyIsDerived ? "with a derived key made from its secrets" : "not derived");
        }
        return (testParams ? "test" : "official") + " parameter files, "
                + (keyIsDerived ? "with their derived key" : "not derived");
    }

    private Report withFiles(Path params, Supplier<ProofJob> jobs, Duration launch, ProgressBar bar)
            throws InterruptedException, ExecutionException {
        ParameterFolder folder = new ParameterFolder(params, testParams);
        return measure(
                KeySources.files(folder, derived.dir(), context, bar),
                ProofClient.builder(params).testParams(testParams),
                jobs,
                launch,
                bar);
    }

    /** The client reads its key from a file like any other, so the {@code .vk} passes through a temporary folder. */
    private Report withTestSetup(Supplier<ProofJob> jobs, Duration launch, ProgressBar bar)
            throws InterruptedException, ExecutionException, IOException {
        Path temporary = Files.createTempDirectory("sealgrid-bench-");
        KeySource keys = (_, devices) -> {
            ProvingKey key = KeySources.testSetup(fromSecrets, context, bar).load(circuit, devices);
            try {
                Files.write(
                        new ParameterFolder(temporary, true).vkFile(circuit),
                        key.srs().vk().toBytes());
                return key;
            } catch (IOException failure) {
                key.close();
                throw new UncheckedIOException(failure);
            }
        };
        try {
            return measure(keys, ProofClient.builder(temporary).testParams(true), jobs, launch, bar);
        } finally {
            MoreFiles.deleteRecursively(temporary, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    /** Start to ready is the JVM's launch and the node's start. A node parses no job first, so that is left out. */
    private Report measure(
            KeySource keys, ProofClient.Builder client, Supplier<ProofJob> jobs, Duration launch, ProgressBar bar)
            throws InterruptedException, ExecutionException {
        KeySource watched = (_, devices) -> {
            ProvingKey key = keys.load(circuit, devices);
            keyIsDerived = key.srs().isDerived();
            return key;
        };
        long start = System.nanoTime();
        try (EmbeddedGrid grid =
                EmbeddedGrid.start(context, EmbeddedGrid.BUNDLED, prover, List.of(circuit), watched, client)) {
            Duration startToReady = launch.plusNanos(System.nanoTime() - start);
            return new Benchmark(grid.node(), grid.client(), jobs, bar)
                    .run(circuit.toString(), startToReady, sectors.value());
        }
    }

    private static void write(Path output, String text) throws IOException {
        try {
            Files.writeString(output, text);
        } catch (IOException failure) {
            throw FileFailures.at(output, failure);
        }
    }

    private static void requireWritable(@Nullable Path output) {
        if (output == null) {
            return;
        }
        Path existing = Files.exists(output) ? output : output.toAbsolutePath().getParent();
        if (existing == null || Files.isDirectory(output) || !Files.isWritable(existing)) {
            throw new InvalidInputException(
                    "cannot write to %s; name a file in a folder that exists, and that this user may write"
                            .formatted(output));
        }
    }
}
