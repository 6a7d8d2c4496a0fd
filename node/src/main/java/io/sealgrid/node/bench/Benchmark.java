package io.sealgrid.node.bench;

import io.sealgrid.client.ProofClient;
import io.sealgrid.client.SubmitOptions;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.devices.Devices;
import io.sealgrid.node.monitoring.ProcessUse;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.node.server.DeviceSnapshot;
import io.sealgrid.node.server.Node;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.job.ProofJob;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Proves one job again and again, each time from its file: once to warm up, once alone, then without a pause. */
public final class Benchmark {
    private final Node node;
    private final ProofClient client;
    private final Supplier<ProofJob> reader;
    private final ProgressBar bar;
    private final Set<ByteBuffer> seenProofs = new HashSet<>();

    /** The reader must parse the job anew on each call. */
    public Benchmark(Node node, ProofClient client, Supplier<ProofJob> reader, ProgressBar bar) {
        this.node = node;
        this.client = client;
        this.reader = reader;
        this.bar = bar;
    }

    public Report run(String circuit, Duration startToReady, int sectors)
            throws InterruptedException, ExecutionException {
        SectorRun warmUp = series("warm-up", 1, 1).getFirst();
        SectorRun alone = series("alone", 1, 1).getFirst();
        Duration cpuBefore = ProcessUse.cpuTime();
        List<SectorRun> sustained =
                series("sustained", sectors, ahead(alone.proof().partitions().size()));
        Duration cpu = ProcessUse.cpuTime().minus(cpuBefore);
        return new Report(new Measurements(
                circuit,
                node.devices(),
                startToReady,
                warmUp,
                alone,
                sustained,
                cpu,
                ProcessUse.peakRssBytes(),
                usedVramBytes()));
    }

    /** Nothing is freed on a card while its prover runs, so what is in use at the end is the peak. */
    private long usedVramBytes() {
        return node.devices().stream()
                .mapToLong(device -> Devices.usedBytes(device.info()))
                .max()
                .orElse(0);
    }

    /** Sectors to fill every device's pipeline and the queue before it, and one more that is being parsed. */
    private int ahead(int partitions) {
        int depth = node.devices().stream().mapToInt(DeviceSnapshot::depth).sum();
        return Math.ceilDiv(2 * depth, partitions) + 1;
    }

    private List<SectorRun> series(String name, int sectors, int ahead)
            throws InterruptedException, ExecutionException {
        AtomicLong verified = new AtomicLong();
        SubmitOptions options = SubmitOptions.defaults().withReuse(false).withProgress(progress -> {
            long done = progress.verified() == 0 ? verified.get() : verified.incrementAndGet();
            bar.update(name, done, (long) sectors * progress.partitions());
        });
        List<SectorRun> runs = new ArrayList<>();
        Deque<CompletableFuture<SectorRun>> running = new ArrayDeque<>();
        while (runs.size() < sectors) {
            int started = runs.size() + running.size();
            if (started < sectors && running.size() < ahead) {
                running.add(start(sectors == 1 ? name : name + " " + (started + 1), options));
            } else {
                runs.add(requireFresh(running.remove().get()));
            }
        }
        return runs;
    }

    private CompletableFuture<SectorRun> start(String name, SubmitOptions options) {
        long start = System.nanoTime();
        ProofJob sector = reader.get();
        long parsed = System.nanoTime();
        return client.submit(sector, options)
                .thenApply(
                        proof -> new SectorRun(name, start, parsed, System.nanoTime(), ProcessUse.rssBytes(), proof));
    }

    /** Blinding makes every proof unique, so a repeat means that work was reused and the times are worthless. */
    private SectorRun requireFresh(SectorRun run) {
        if (run.proof().partitions().stream().anyMatch(partition -> partition.attempts() > 1)) {
            throw new DeviceException(
                    "a device failed during the sector '%s', so the times mean nothing".formatted(run.name()));
        }
        byte[] proof = run.proof().bytes();
        for (int at = 0; at < proof.length; at += Proof.BYTES) {
            if (!seenProofs.add(ByteBuffer.wrap(proof, at, Proof.BYTES))) {
                throw new RepeatedProofException(run.name(), at / Proof.BYTES);
            }
        }
        return run;
    }
}
