package io.sealgrid.node.internal.prove;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.sealgrid.client.ProofClient;
import io.sealgrid.client.SectorProof;
import io.sealgrid.client.SubmitOptions;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;

/** Proves a list of jobs, and hands over their results in order. */
final class Proving {
    /** Bounds the heap, and is enough to keep a hundred cards busy. */
    private static final int MAX_MEGABYTES_AT_ONCE = 640;

    private Proving() {}

    /** At most {@code atOnce} jobs are with the farm at once. */
    static void run(
            Context context, ProofClient client, List<ListedJob> jobs, SubmitOptions asked, int atOnce, Results results)
            throws InterruptedException, IOException {
        int partitions = jobs.stream().mapToInt(ListedJob::partitions).sum();
        int largest = jobs.stream().mapToInt(ListedJob::megabytes).max().orElseThrow();
        int window = Math.clamp(MAX_MEGABYTES_AT_ONCE / largest, 1, atOnce);
        AtomicInteger verified = new AtomicInteger();
        try (ProgressBar bar = context.progressBar()) {
            SubmitOptions options = asked.withProgress(progress -> {
                bar.update(
                        "proving", progress.verified() == 0 ? verified.get() : verified.incrementAndGet(), partitions);
            });
            Iterator<ListedJob> unsent = jobs.iterator();
            Deque<CompletableFuture<SectorProof>> running = new ArrayDeque<>();
            for (ListedJob job : jobs) {
                while (unsent.hasNext() && running.size() < window) {
                    running.add(submit(client, unsent.next(), options));
                }
                try {
                    SectorProof proof = running.remove().get();
                    bar.clear();
                    results.proved(job, proof.hex());
                    context.err().println(summary(job, proof));
                } catch (ExecutionException failure) {
                    bar.clear();
                    results.failed(job.name() + ": ", failure);
                    if (!results.goesOn()) {
                        running.forEach(later -> later.cancel(false));
                        return;
                    }
                }
            }
        }
    }

    /** A file that is read again may have changed since, which fails its own job alone. */
    private static CompletableFuture<SectorProof> submit(ProofClient client, ListedJob job, SubmitOptions options) {
        try {
            return client.submit(job.sector().get(), options);
        } catch (InvalidInputException refusal) {
            return CompletableFuture.failedFuture(refusal);
        }
    }

    private static String summary(ListedJob job, SectorProof proof) {
        String places = proof.partitions().stream()
                .collect(groupingBy(
                        partition -> partition.reused()
                                ? "reused"
                                : "on " + partition.device() + " of node " + partition.node(),
                        TreeMap::new,
                        counting()))
                .entrySet()
                .stream()
                .map(place -> place.getValue() + " " + place.getKey())
                .collect(joining(", "));
        return Quoting.printable(String.format(
                Locale.ROOT,
                "%s: proved and verified in %.3f s; partitions: %s",
                job.name(),
                proof.elapsed().toNanos() / 1e9,
                places));
    }
}
