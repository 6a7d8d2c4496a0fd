package io.sealgrid.node.internal.prove;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.sealgrid.client.Priority;
import io.sealgrid.client.ProofClient;
import io.sealgrid.client.SectorProof;
import io.sealgrid.client.SubmitOptions;
import io.sealgrid.node.internal.intake.Farm;
import io.sealgrid.node.internal.intake.HeapCost;
import io.sealgrid.node.internal.intake.Intake;
import io.sealgrid.node.internal.intake.IntakeJob;
import io.sealgrid.node.internal.intake.IntakeRules;
import io.sealgrid.node.internal.intake.JobRequest;
import io.sealgrid.node.internal.intake.Payload;
import io.sealgrid.node.internal.process.Context;
import io.sealgrid.node.output.ProgressBar;
import io.sealgrid.proofs.Quoting;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;

/** Proves a list of jobs, and hands over their results in order. */
final class Proving {
    private Proving() {}

    /** At most {@code atOnce} jobs are with the farm at once. */
    static void run(
            Context context,
            ProofClient client,
            List<ListedJob> jobs,
            SubmitOptions asked,
            Priority priority,
            int atOnce,
            Results results)
            throws InterruptedException, IOException {
        int partitions = jobs.stream().mapToInt(ListedJob::partitions).sum();
        AtomicInteger verified = new AtomicInteger();
        try (ProgressBar bar = context.progressBar();
                Intake intake =
                        new Intake(CompletableFuture.completedFuture(Farm.of(client)), IntakeRules.withoutPatience())) {
            intake.board().setRole("prove");
            SubmitOptions options = asked.withProgress(progress -> {
                bar.update(
                        "proving", progress.verified() == 0 ? verified.get() : verified.incrementAndGet(), partitions);
            });
            Iterator<ListedJob> unsent = jobs.iterator();
            Deque<IntakeJob> running = new ArrayDeque<>();
            for (ListedJob job : jobs) {
                try {
                    while (unsent.hasNext() && running.size() < atOnce && awaitRoom(running)) {
                        running.add(intake.submit(request(unsent.next(), options, priority)));
                    }
                    SectorProof proof = running.remove().outcome().get();
                    bar.clear();
                    results.proved(job, proof);
                    context.err().println(summary(job, proof));
                } catch (ExecutionException failure) {
                    bar.clear();
                    results.failed(job.name() + ": ", failure);
                    if (!results.goesOn()) {
                        return;
                    }
                }
            }
        }
    }

    /** Waits until the last job is admitted, which keeps their order, or until the first has a result to hand over. */
    private static boolean awaitRoom(Deque<IntakeJob> running) throws InterruptedException, ExecutionException {
        if (running.isEmpty()) {
            return true;
        }
        CompletableFuture<Void> admitted = running.getLast().admitted();
        CompletableFuture.anyOf(admitted, running.getFirst().outcome().handle((_, _) -> true))
                .get();
        return admitted.isDone();
    }

    /** A file that is read again may have changed since, which fails its own job alone. */
    private static JobRequest request(ListedJob job, SubmitOptions options, Priority priority) {
        Payload payload = Payload.inHeap(HeapCost.of(job.circuit(), job.partitions()), job.sector());
        return new JobRequest(job.circuit().kind(), job.name(), priority, Optional.empty(), options, payload);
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
