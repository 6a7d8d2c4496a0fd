package io.sealgrid.node.gateway;

import io.sealgrid.client.ProofClient;
import io.sealgrid.client.SectorProof;
import io.sealgrid.client.SubmitOptions;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.circuits.CircuitId.Kind;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.porep.SealProof;
import io.sealgrid.proofs.porep.Sector;
import io.sealgrid.proofs.post.PoStProof;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Takes jobs to the farm as memory allows. Each urgency has a lane of its own, so PoSt never waits behind sealing. */
final class Dispatcher {
    private static final long MEGABYTE = 1_000_000;

    /** Reading a job takes up to a second of CPU, which on virtual threads would hold up a Winning PoSt. */
    private static final Executor READERS =
            task -> Thread.ofPlatform().daemon().name("sealgrid-reader").start(task);

    private final CompletableFuture<ProofClient> farm;
    private final Lane winning;
    private final Lane window;
    private final Lane sealing;

    Dispatcher(CompletableFuture<ProofClient> farm, long heapBytes) {
        this.farm = farm;
        winning = new Lane(heapBytes / 20);
        window = new Lane(heapBytes * 7 / 20);
        sealing = new Lane(heapBytes * 5 / 20);
    }

    /** Sees to it that the job's outcome completes, and that the upload is closed. */
    void start(Job job, Upload upload) {
        var _ = job.outcome.whenComplete((_, _) -> upload.close());
        try {
            var _ = lane(job.kind)
                    .claim(heapBytes(upload), job.dueNanos, job.outcome)
                    .thenRunAsync(() -> send(job, upload), READERS)
                    .whenComplete((_, failure) -> passOn(failure, job));
        } catch (RuntimeException refusal) {
            job.outcome.completeExceptionally(refusal);
        }
    }

    private Lane lane(Kind kind) {
        return switch (kind) {
            case WINNING -> winning;
            case WINDOW -> window;
            case POREP, SNAP -> sealing;
        };
    }

    /** An estimate. It also refuses what the small fields alone show to be hopeless, so that it need not wait. */
    private static long heapBytes(Upload upload) {
        long number = upload.header().getRegisteredProof();
        return switch (upload.kind()) {
            case POREP -> {
                SealProof.ofNumber(number).requireInteractive();
                yield MEGABYTE + upload.bytes() / 2;
            }
            case SNAP -> MEGABYTE + 3 * upload.bytes();
            case WINDOW, WINNING -> {
                PoStProof proof = PoStProof.ofNumber(number);
                CircuitId circuit = proof.circuit();
                int partitions = Math.ceilDiv(upload.vanillaProofs(), proof.sectorsPerPartition());
                yield Math.max(3 * upload.bytes(), MEGABYTE * partitions * circuit.partitionMegabytes());
            }
        };
    }

    private void send(Job job, Upload upload) {
        ProofJob read = upload.read();
        upload.close();
        if (read instanceof Sector sector) {
            sector.statement().proof().requireInteractive();
        }
        SubmitOptions options = SubmitOptions.defaults().withPriority(WireNames.priority(upload.header()));
        // Waiting here, and not in a callback of the farm's future, lets go of a job that is cancelled meanwhile.
        CompletableFuture.anyOf(farm, job.outcome).join();
        job.markSent(read);
        CompletableFuture<SectorProof> proof = farm.join().submit(read, options);
        var _ = job.outcome.whenComplete((_, _) -> proof.cancel(false));
        var _ = proof.thenAccept(job.outcome::complete).whenComplete((_, failure) -> passOn(failure, job));
    }

    /** A later stage gets a failure wrapped. */
    private static void passOn(@Nullable Throwable wrapped, Job job) {
        if (wrapped != null) {
            job.outcome.completeExceptionally(Objects.requireNonNullElse(wrapped.getCause(), wrapped));
        }
    }
}
