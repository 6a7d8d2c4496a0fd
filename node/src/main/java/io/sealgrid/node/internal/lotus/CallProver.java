package io.sealgrid.node.internal.lotus;

import com.google.common.collect.Comparators;
import io.sealgrid.client.Priority;
import io.sealgrid.node.internal.intake.Intake;
import io.sealgrid.node.internal.intake.IntakeJob;
import io.sealgrid.node.internal.intake.JobRequest;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.internal.concurrent.Completions;
import io.sealgrid.proofs.sector.MinerId;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a call to the intake until it has a result. Lotus seals a sector anew at its third failure, so only bad input and an
 * operator's cancel are failures.
 */
record CallProver(Intake intake, Keys keys, Timing timing) {
    private static final Logger LOG = LoggerFactory.getLogger(CallProver.class);

    CallResult prove(CallPayload payload) throws InterruptedException {
        JobCall call = payload.call();
        for (Duration pause = timing.poll(); ; pause = Comparators.min(pause.multipliedBy(2), timing.retry())) {
            IntakeJob job = intake.submit(request(payload));
            try {
                byte[] proof = job.outcome().get().chainBytes();
                LOG.info("{} is proved, after {} s", call, job.age().toSeconds());
                return CallResult.proof(call, proof);
            } catch (ExecutionException | CancellationException thrown) {
                Throwable failure = Completions.unwrap(thrown);
                if (job.isCancelledByOperator()) {
                    LOG.warn("{} has been cancelled: {}", call, LotusWorker.COST_OF_CANCELLING);
                    return CallResult.failure(call, "an operator has cancelled the job");
                }
                String cause = Quoting.printable(String.valueOf(failure.getMessage()));
                if (failure instanceof InvalidInputException && !isFaultOfKeys(job, payload)) {
                    LOG.warn("{} is bad input, and is returned as failed: {}", call, cause);
                    return CallResult.failure(call, cause);
                }
                LOG.warn("{} is kept, and tried again in {} s: {}", call, pause.toSeconds(), cause);
            }
            Thread.sleep(pause);
        }
    }

    /** A job that could not be read has not come to its keys. */
    private boolean isFaultOfKeys(IntakeJob job, CallPayload payload) {
        return job.circuit()
                .filter(circuit -> !keys.areSound(circuit, payload.head().sealProof()))
                .isPresent();
    }

    private static JobRequest request(CallPayload payload) {
        JobCall call = payload.call();
        JobRequest request =
                JobRequest.forChain(call.task().kind, call.id().toString(), Priority.NORMAL, Optional.empty(), payload);
        return call.miner() < 0 ? request : request.about(new MinerId(call.miner()), call.sector());
    }
}
