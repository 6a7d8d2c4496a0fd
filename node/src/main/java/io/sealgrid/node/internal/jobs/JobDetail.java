package io.sealgrid.node.internal.jobs;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sealgrid.client.internal.wire.JobMessages;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One job with its timeline, as JSON has it. */
public record JobDetail(@JsonUnwrapped JobView job, String cancelWarning, List<Attempt> attempts) {
    /** One partition on one device. */
    public record Attempt(
            int partition,
            String node,
            String device,
            @Nullable String started,
            @Nullable String ended,
            String outcome,
            String reason,
            List<Stage> stages) {}

    /** Its times count from the start of its attempt. */
    public record Stage(String name, String lane, double startSeconds, double endSeconds) {}

    public static JobDetail of(JobMessages.Job job) {
        return new JobDetail(
                JobView.of(job),
                job.getCancelWarning(),
                job.getAttemptsList().stream().map(JobDetail::attempt).toList());
    }

    private static Attempt attempt(JobMessages.Attempt attempt) {
        return new Attempt(
                attempt.getPartition(),
                attempt.getNode(),
                attempt.getDevice(),
                JobView.time(attempt.getStartedMillis()),
                JobView.time(attempt.getEndedMillis()),
                JobView.word(attempt.getOutcome()),
                attempt.getReason(),
                attempt.getStagesList().stream()
                        .map(stage -> new Stage(
                                stage.getName(),
                                stage.getLane(),
                                stage.getStartMicros() / 1e6,
                                stage.getEndMicros() / 1e6))
                        .toList());
    }
}
