package io.sealgrid.client;

import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.routing.Router;
import io.sealgrid.proofs.InvalidInputException;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.groth16.Proof;
import io.sealgrid.proofs.groth16.Verifier;
import io.sealgrid.proofs.porep.Sector;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One sector on its way, with a virtual thread for each partition. The first failure cancels the other partitions. */
final class Submission {
    private static final Logger LOG = LoggerFactory.getLogger(Submission.class);

    /** A circuit's verifying key, as nodes advertise it and as the client uses it. */
    record Key(Advert.Key advertised, Verifier verifier) {}

    private final long number;
    private final Sector sector;
    private final int partitions;
    private final Consumer<Progress> listener;
    private final Router router;
    private final long startNanos = System.nanoTime();
    private final CompletableFuture<SectorProof> result = new CompletableFuture<>();
    private final SortedMap<Integer, PartitionReport> verified = new TreeMap<>();

    Submission(long number, Sector sector, Consumer<Progress> listener, Router router) {
        this.number = number;
        this.sector = sector;
        this.partitions = sector.partitions().size();
        this.listener = listener;
        this.router = router;
    }

    CompletableFuture<SectorProof> start(Supplier<Key> keySource) {
        inBackground(() -> {
            Key key = keySource.get();
            router.refresh(key.advertised());
            tell(0);
            for (int i = 0; i < partitions; i++) {
                int partition = i;
                inBackground(() -> collect(partition, prove(partition, key)));
            }
        });
        return result;
    }

    private PartitionReport prove(int partition, Key key) {
        List<Fr> inputs = sector.statement().publicInputs(partition);
        Router.Work work = new Router.Work(
                number,
                partition,
                key.advertised(),
                inputs,
                () -> sector.partitions().get(partition));
        Router.Answer answer = router.route(work, result);
        return switch (answer.reply()) {
            case Reply.Proved proved -> verify(partition, inputs, key.verifier(), answer.pair(), proved);
            case Reply.Refused refused
            when refused.cause() == Reply.Cause.BAD_INPUT ->
                throw badInput(partition, Quoting.printable(refused.reason()));
            case Reply.Refused refused ->
                throw fault(partition, answer.pair(), "failed: " + Quoting.printable(refused.reason()));
        };
    }

    private PartitionReport verify(int partition, List<Fr> inputs, Verifier verifier, Pair pair, Reply.Proved reply) {
        long start = System.nanoTime();
        Proof proof;
        try {
            proof = Proof.fromBytes(reply.proof());
        } catch (InvalidInputException malformed) {
            throw fault(partition, pair, "returned a malformed proof: " + malformed.getMessage());
        }
        if (!verifier.verify(proof, inputs)) {
            throw fault(partition, pair, "returned a proof that does not verify");
        }
        return new PartitionReport(pair, reply, since(startNanos), since(start));
    }

    private void collect(int partition, PartitionReport report) {
        List<PartitionReport> reports;
        synchronized (verified) {
            verified.put(partition, report);
            reports = List.copyOf(verified.values());
            tell(reports.size());
        }
        if (reports.size() == partitions) {
            result.complete(new SectorProof(reports, since(startNanos)));
        }
    }

    private void tell(int done) {
        try {
            if (!result.isDone()) {
                listener.accept(new Progress(done, partitions));
            }
        } catch (RuntimeException failure) {
            LOG.warn("the progress listener of {} failed", sector, failure);
        }
    }

    private void inBackground(Runnable step) {
        Thread.ofVirtual().name("sealgrid-submission-" + number).start(() -> {
            try {
                step.run();
            } catch (RuntimeException | Error thrown) {
                Throwable failure =
                        thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
                boolean typed = failure instanceof InvalidInputException || failure instanceof FarmException;
                result.completeExceptionally(typed ? failure : FarmException.of(failure));
            }
        });
    }

    /** The node's reason starts with its place in the partition, if it has one: "challenge 7: the path ...". */
    private static InvalidInputException badInput(int partition, String reason) {
        String separator = reason.matches("[a-z ]+ \\d+[:,].*") ? ", " : ": ";
        return new InvalidInputException("partition " + partition + separator + reason);
    }

    private static FarmException fault(int partition, Pair pair, String what) {
        return new FarmException("partition %d: %s %s".formatted(partition, pair, what), null);
    }

    private static Duration since(long startNanos) {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }
}
