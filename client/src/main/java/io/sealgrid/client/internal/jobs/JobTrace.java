package io.sealgrid.client.internal.jobs;

import com.google.common.base.Ascii;
import io.sealgrid.client.internal.wire.JobMessages.Attempt;
import io.sealgrid.client.internal.wire.JobMessages.Job;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.internal.concurrent.Completions;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.sector.MinerId;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the farm's operators can see of one unfinished job. Thread-safe. */
public final class JobTrace {
    /** Set while a job that has a trace is given to a client, whose public methods cannot take one. */
    private static final ScopedValue<JobTrace> SUBMITTED = ScopedValue.newInstance();

    /** The label of a sealed sector or of a PoSt. That of an update names neither miner nor sector. */
    private static final Pattern LABEL = Pattern.compile("f0(?<miner>\\d{1,18})/(?:(?<sector>\\d{1,19})|win.*)");

    private static final int LONGEST_REQUEST = 200;

    private final Job.Builder job;
    private final CompletableFuture<?> outcome;
    private final Timeline timeline = new Timeline();
    private volatile Supplier<String> whyWaiting = () -> "";
    private String label = "";
    private String cancelledBy = "";

    /** The request is the caller's name for the job. Cancelling the trace fails the outcome with a cancellation. */
    public JobTrace(String id, CircuitId.Kind kind, String request, CompletableFuture<?> outcome) {
        this.outcome = outcome;
        job = Job.newBuilder()
                .setId(id)
                .setKind(kind.name().toLowerCase(Locale.ROOT))
                .setRequest(Quoting.printable(Ascii.truncate(request, LONGEST_REQUEST, "...")))
                .setSubmittedMillis(System.currentTimeMillis());
    }

    public static Optional<JobTrace> submitted() {
        return SUBMITTED.isBound() ? Optional.of(SUBMITTED.get()) : Optional.empty();
    }

    /** A client that gets a job inside this call continues this trace, and starts none of its own. */
    public <T> T submit(Supplier<T> submission) {
        return ScopedValue.where(SUBMITTED, this).call(submission::get);
    }

    /** What the request says. The job itself overrules it, once it has been read. */
    public synchronized void about(MinerId miner, long sector) {
        job.setMiner(miner.number());
        if (JobStates.isSector(job.getKind())) {
            job.setSector(sector);
        }
    }

    public void identify(ProofJob read) {
        String circuit = read.circuit().toString();
        int partitions = read.partitions().size();
        String own = read.label();
        Matcher parts = LABEL.matcher(own);
        synchronized (this) {
            job.setCircuit(circuit).setPartitions(partitions);
            label = own;
            if (parts.matches()) {
                job.setMiner(Long.parseLong(parts.group("miner")));
                Optional.ofNullable(parts.group("sector"))
                        .map(Long::parseUnsignedLong)
                        .ifPresent(job::setSector);
            } else if (job.hasSector()) {
                label = new MinerId(job.getMiner()) + "/" + Long.toUnsignedString(job.getSector());
            }
        }
    }

    /** What nodes call it; empty until it has been identified. */
    public synchronized String label() {
        return label;
    }

    public synchronized String submitter() {
        return job.getSubmitter();
    }

    /** The reason is asked for while none of its partitions is on a device. */
    public void waitsBecause(Supplier<String> reason) {
        whyWaiting = reason;
    }

    public Timeline timeline() {
        return timeline;
    }

    synchronized void enlist(String submitter) {
        job.setSubmitter(submitter);
    }

    synchronized String id() {
        return job.getId();
    }

    public synchronized boolean isCancelledByOperator() {
        return !cancelledBy.isEmpty();
    }

    boolean cancel(String by) {
        synchronized (this) {
            cancelledBy = "cancelled by " + by;
        }
        return outcome.completeExceptionally(new CancellationException("the job has been cancelled"));
    }

    /** Without its attempts, and without the reason, which costs more than all the rest. */
    Job.Builder describe() {
        Job.Builder copy;
        synchronized (this) {
            copy = job.clone();
        }
        return copy.setState(timeline.describe(copy) ? Job.State.PROVING : Job.State.WAITING);
    }

    Job explained(Job.Builder described) {
        return described
                .setReason(described.getState() == Job.State.WAITING ? whyWaiting.get() : "")
                .build();
    }

    Job ended(@Nullable Throwable thrown) {
        Job.Builder end = describe().setEndedMillis(System.currentTimeMillis());
        for (Attempt attempt : timeline.attempts()) {
            end.addAttempts(
                    attempt.getOutcome() == Attempt.Outcome.RUNNING
                            ? attempt.toBuilder()
                                    .setOutcome(Attempt.Outcome.DROPPED)
                                    .setEndedMillis(end.getEndedMillis())
                                    .build()
                            : attempt);
        }
        if (thrown == null) {
            return end.setState(Job.State.PROVED).build();
        }
        Throwable failure = Completions.unwrap(thrown);
        if (failure instanceof CancellationException) {
            synchronized (this) {
                end.setReason(cancelledBy.isEmpty() ? "its submitter withdrew it" : cancelledBy);
            }
            return end.setState(Job.State.CANCELLED).build();
        }
        String cause = failure.getMessage() == null ? failure.toString() : failure.getMessage();
        return end.setState(Job.State.FAILED)
                .setReason(Ascii.truncate(cause, Timeline.LONGEST_REASON, "..."))
                .build();
    }
}
