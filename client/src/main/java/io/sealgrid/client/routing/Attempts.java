package io.sealgrid.client.routing;

import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.proofs.Quoting;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One partition's failures. They are limited, so that a partition which breaks devices or nodes cannot break them all. */
final class Attempts {
    private static final Logger LOG = LoggerFactory.getLogger(Attempts.class);
    private static final int MAX_FAULTS = 3;

    /** Higher, because a node that goes takes many innocent partitions with it. */
    private static final int MAX_LOSSES = 10;

    private final String job;
    private final int partition;
    private final Set<Pair.Id> failedOn = new HashSet<>();
    private final List<String> faults = new ArrayList<>();
    private int losses;
    private boolean sawWrongProof;

    Attempts(String job, int partition) {
        this.job = job;
        this.partition = partition;
    }

    /**
     * The refusal after which to try again, or nothing if the reply is final.
     *
     * @param verdict is told first, of the last attempt too
     * @throws ClusterException if that was the last attempt
     */
    Optional<Reply.Refused> judge(
            Pair pair,
            Reply reply,
            Function<byte[], Optional<String>> check,
            Consumer<Optional<Reply.Refused>> verdict) {
        Optional<Reply.Refused> refusal = switch (reply) {
            case Reply.Proved proved ->
                check.apply(proved.proof()).map(wrong -> {
                    sawWrongProof = true;
                    return new Reply.Refused(Reply.Cause.FAULT, wrong);
                });
            case Reply.Refused refused -> Optional.of(refused).filter(it -> it.cause() != Reply.Cause.BAD_INPUT);
            default -> Optional.of(new Reply.Refused(Reply.Cause.FAULT, "gave an answer that is no proof"));
        };
        verdict.accept(refusal);
        refusal.ifPresent(refused -> record(pair, refused));
        return refusal;
    }

    Set<Pair.Id> failedOn() {
        return Set.copyOf(failedOn);
    }

    boolean sawWrongProof() {
        return sawWrongProof;
    }

    /** Those that failed, and the present one. A pair that only passed the partition on does not count. */
    int count() {
        return faults.size() + losses + 1;
    }

    private void record(Pair pair, Reply.Refused refused) {
        String what = Quoting.printable(pair + " " + refused.reason());
        switch (refused.cause()) {
            case FAULT -> {
                failedOn.add(pair.id());
                faults.add(what);
            }
            case LOST -> losses++;
            case BUSY, UNAVAILABLE, BAD_INPUT -> {
                return;
            }
        }
        if (faults.size() == MAX_FAULTS) {
            throw new ClusterException(
                    "partition %d failed %d times: %s".formatted(partition, MAX_FAULTS, String.join("; ", faults)));
        }
        if (losses == MAX_LOSSES) {
            throw new ClusterException(
                    "partition %d lost its node %d times; last, %s".formatted(partition, losses, what));
        }
        LOG.warn("partition {} of {} is tried again: {}", partition, job, what);
    }
}
