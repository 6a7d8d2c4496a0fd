package io.sealgrid.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.sealgrid.client.internal.jobs.JobBoard;
import io.sealgrid.client.internal.jobs.JobTrace;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Urgency;
import io.sealgrid.client.routing.Router;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.circuits.CircuitId;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.internal.concurrent.Completions;
import io.sealgrid.proofs.job.ProofJob;
import io.sealgrid.proofs.r1cs.Assignment;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One sector on its way, with a virtual thread for each partition. The first failure cancels the other partitions. */
final class Submission {
    private static final Logger LOG = LoggerFactory.getLogger(Submission.class);

    /** A circuit's verifying key, as nodes advertise it and as the client uses it. */
    record Key(Advert.Key advertised, Verifier verifier) {}

    private final long number;
    private final ProofJob sector;
    private final int partitions;
    private final Urgency urgency;
    private final SubmitOptions options;
    private final Router router;
    private final JobTrace trace;
    private final ChainProofs chainProofs;
    private final long startNanos = System.nanoTime();
    private final CompletableFuture<SectorProof> result = new CompletableFuture<>();
    private final SortedMap<Integer, PartitionReport> verified = new TreeMap<>();

    Submission(
            long number,
            ProofJob sector,
            SubmitOptions options,
            Router router,
            ChainProofs chainProofs,
            JobBoard board) {
        this.number = number;
        this.sector = sector;
        this.partitions = sector.partitions().size();
        this.urgency = Urgency.of(sector.circuit().kind());
        this.options = options;
        this.router = router;
        this.chainProofs = chainProofs;
        trace = JobTrace.submitted().orElseGet(() -> traceOn(board));
    }

    private JobTrace traceOn(JobBoard board) {
        JobTrace own =
                new JobTrace(UUID.randomUUID().toString(), sector.circuit().kind(), "", result);
        own.identify(sector);
        board.add(own);
        var _ = result.whenComplete((_, failure) -> board.end(own, failure));
        return own;
    }

    CompletableFuture<SectorProof> result() {
        return result;
    }

    /** The partitions that count against the client's limit for new work. What that work would overtake never does. */
    int pendingFor(CircuitId circuit, Priority priority) {
        int order = urgency.compareTo(Urgency.of(circuit.kind()));
        boolean overtaken = order < 0 || (order == 0 && options.priority.compareTo(priority) < 0);
        return result.isDone() || overtaken ? 0 : partitions;
    }

    void start(Supplier<Key> keySource) {
        options.timeout.ifPresent(this::failAfter);
        inBackground(() -> {
            Key key = keySource.get();
            if (options.aggregation) {
                chainProofs.prepare(sector);
            }
            trace.waitsBecause(() -> router.roster().serving(key.advertised()).isEmpty()
                    ? "no device serves " + sector.circuit()
                    : "in line for a device");
            String label = trace.label();
            long due = startNanos - options.priority.headStart().toNanos();
            Router.Job job = new Router.Job(number, label, key.advertised(), due, options.reuse, result);
            router.admit(
                    job,
                    options.outageTimeout,
                    hopeless -> result.completeExceptionally(new FarmOutageException(hopeless)));
            tell(0);
            for (int i = 0; i < partitions; i++) {
                int partition = i;
                inBackground(() -> collect(partition, prove(job, partition, key.verifier())));
            }
        });
    }

    private void failAfter(Duration timeout) {
        CompletableFuture<Duration> timer =
                new CompletableFuture<Duration>().completeOnTimeout(timeout, NANOSECONDS.convert(timeout), NANOSECONDS);
        var _ = timer.thenRunAsync(
                () -> result.completeExceptionally(
                        new FarmException("the deadline of %s s has passed".formatted(timeout.toMillis() / 1e3), null)),
                Thread::startVirtualThread);
        var _ = result.whenComplete((_, _) -> timer.cancel(false));
    }

    private PartitionReport prove(Router.Job job, int partition, Verifier verifier) {
        List<Fr> inputs = sector.publicInputs(partition);
        Predicate<Proof> isValid = verifier.prepare(inputs);
        AtomicLong verifyNanos = new AtomicLong();
        Router.Answer answer = router.route(
                job, trace.submitter(), trace.timeline(), partition, () -> encode(partition, inputs), proof -> {
                    long start = System.nanoTime();
                    Optional<String> fault = fault(proof, isValid);
                    verifyNanos.set(System.nanoTime() - start);
                    return fault;
                });
        if (answer.reply() instanceof Reply.Refused refused) {
            throw sector.explain(badInput(partition, refused));
        }
        return new PartitionReport(
                answer.pair(),
                (Reply.Proved) answer.reply(),
                answer.attempts(),
                since(startNanos),
                Duration.ofNanos(verifyNanos.get()));
    }

    /** A right proof of other inputs would fail the check, and be blamed on the device. */
    private byte[] encode(int partition, List<Fr> inputs) {
        Assignment assignment = sector.partitions().get(partition);
        if (!assignment.inputs().equals(inputs)) {
            throw new InvalidInputException(
                    "partition %d: its public inputs are not those of the sector".formatted(partition));
        }
        return assignment.toBytes();
    }

    private static Optional<String> fault(byte[] bytes, Predicate<Proof> isValid) {
        Proof proof;
        try {
            proof = Proof.fromBytes(bytes);
        } catch (InvalidInputException malformed) {
            return Optional.of("returned a malformed proof: " + malformed.getMessage());
        }
        return isValid.test(proof) ? Optional.empty() : Optional.of("returned a proof that does not verify");
    }

    private void collect(int partition, PartitionReport report) {
        List<PartitionReport> reports;
        synchronized (verified) {
            verified.put(partition, report);
            reports = List.copyOf(verified.values());
            tell(reports.size());
        }
        if (reports.size() == partitions) {
            finish(new SectorProof(reports, since(startNanos), bytes -> chainProofs.of(sector, bytes)));
        }
    }

    private void finish(SectorProof proof) {
        if (options.aggregation) {
            chainProofs.inTurn(sector, () -> {
                if (!result.isDone()) {
                    var _ = proof.chainBytes();
                }
            });
        }
        result.complete(proof);
    }

    private void tell(int done) {
        try {
            if (!result.isDone()) {
                options.listener.accept(new Progress(done, partitions));
            }
        } catch (RuntimeException failure) {
            LOG.warn("the progress listener of {} failed", sector, failure);
        }
    }

    private void inBackground(Runnable step) {
        // Virtual threads are not preempted, and a burst of sectors keeps them busy for seconds.
        Thread.Builder threads =
                urgency == Urgency.WINNING ? Thread.ofPlatform().daemon() : Thread.ofVirtual();
        threads.name("sealgrid-submission-" + number).start(() -> {
            try {
                step.run();
            } catch (RuntimeException | Error thrown) {
                Throwable failure = Completions.unwrap(thrown);
                result.completeExceptionally(
                        failure instanceof InvalidInputException ? failure : FarmException.of(failure));
            }
        });
    }

    /** Such as "partition 3, challenge 7: the path ...". */
    private static InvalidInputException badInput(int partition, Reply.Refused refused) {
        String separator = refused.place().isEmpty() ? ": " : ", ";
        return new InvalidInputException("partition " + partition + separator + Quoting.printable(refused.reason()));
    }

    private static Duration since(long startNanos) {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }
}
