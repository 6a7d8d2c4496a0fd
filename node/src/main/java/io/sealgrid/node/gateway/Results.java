package io.sealgrid.node.gateway;

import com.google.protobuf.ByteString;
import io.sealgrid.client.FarmException;
import io.sealgrid.client.PartitionReport;
import io.sealgrid.client.SectorProof;
import io.sealgrid.client.Stage;
import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.node.gateway.wire.AwaitProofResponse;
import io.sealgrid.node.gateway.wire.AwaitProofResponse.Status;
import io.sealgrid.node.internal.intake.IntakeJob;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts how a job has ended into the protocol's terms, and into the log. */
final class Results {
    private static final Logger LOG = LoggerFactory.getLogger(Results.class);

    private Results() {}

    static AwaitProofResponse of(IntakeJob job, Future<SectorProof> outcome) {
        AwaitProofResponse.Builder result = AwaitProofResponse.newBuilder()
                .setJobId(job.id())
                .setTotalMs(job.age().toMillis());
        switch (outcome.state()) {
            case SUCCESS -> {
                completed(result, job, outcome.resultNow());
                LOG.info("{} is proved and verified after {} ms", job, result.getTotalMs());
            }
            case CANCELLED -> {
                result.setStatus(Status.CANCELLED).setErrorMessage("the job has been cancelled");
                LOG.info("{} is cancelled", job);
            }
            case FAILED -> result.setStatus(Status.FAILED).setErrorMessage(logged(job, outcome.exceptionNow()));
            case RUNNING -> throw new IllegalStateException(job + " has not ended");
        }
        return result.build();
    }

    static AwaitProofResponse timedOut(String id, long millis) {
        return AwaitProofResponse.newBuilder()
                .setJobId(id)
                .setStatus(Status.TIMEOUT)
                .setErrorMessage("the job has not ended within %d ms, and goes on".formatted(millis))
                .build();
    }

    private static void completed(AwaitProofResponse.Builder result, IntakeJob job, SectorProof proof) {
        Duration inFarm = proof.partitions().stream()
                .map(partition -> partition.elapsed().minus(span(partition)).minus(partition.verification()))
                .min(Duration::compareTo)
                .orElseThrow();
        result.setStatus(Status.COMPLETED)
                .setProof(ByteString.copyFrom(proof.chainBytes()))
                .setQueueWaitMs(Math.max(0, job.waited().plus(inFarm).toMillis()))
                .setSynthesisMs(millis(proof, stage -> stage.name().equals("witness")))
                .setGpuComputeMs(millis(proof, stage -> stage.lane().equals("kernel")));
    }

    private static Duration span(PartitionReport partition) {
        List<Stage> stages = partition.stages();
        return Duration.ofNanos(stages.stream().mapToLong(Stage::endNanos).max().orElse(0)
                - stages.stream().mapToLong(Stage::startNanos).min().orElse(0));
    }

    private static long millis(SectorProof proof, Predicate<Stage> counts) {
        return proof.partitions().stream()
                .flatMap(partition -> partition.stages().stream())
                .filter(counts)
                .map(Stage::duration)
                .reduce(Duration.ZERO, Duration::plus)
                .toMillis();
    }

    private static String logged(IntakeJob job, Throwable failure) {
        if (failure instanceof InvalidInputException
                || failure instanceof FarmException
                || failure instanceof ClusterException) {
            String message = Quoting.printable(String.valueOf(failure.getMessage()));
            LOG.warn("{} has failed: {}", job, message);
            return message;
        }
        LOG.error("{} has failed", job, failure);
        return Quoting.printable("internal error: " + failure);
    }
}
