package io.sealgrid.client;

import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.proofs.Api;
import java.time.Duration;
import java.util.List;

/** Where one partition was proved, and what that took. */
@Api
public final class PartitionReport {
    private final Pair pair;
    private final Reply.Proved reply;
    private final int attempts;
    private final Duration elapsed;
    private final Duration verification;

    PartitionReport(Pair pair, Reply.Proved reply, int attempts, Duration elapsed, Duration verification) {
        this.pair = pair;
        this.reply = reply;
        this.attempts = attempts;
        this.elapsed = elapsed;
        this.verification = verification;
    }

    /** {@return the node's name, by default its discovery address} */
    public String node() {
        return pair.nodeName();
    }

    /** {@return the device's id: {@code GPU-<uuid>} or {@code cpu}} */
    public String device() {
        return pair.device().id();
    }

    /** {@return one, plus the times that a device failed or a node was lost with this partition} */
    public int attempts() {
        return attempts;
    }

    /** {@return whether the farm had this proof from other work; then it has no stages, and the device only fetched it} */
    public boolean reused() {
        return reply.reused();
    }

    /** {@return the time from the sector's submission until this partition was verified} */
    public Duration elapsed() {
        return elapsed;
    }

    /** {@return the time that this client took to verify the partition, once its proof had come} */
    public Duration verification() {
        return verification;
    }

    /** {@return the bytes that were copied to the device for this partition} */
    public long uploadedBytes() {
        return reply.uploadedBytes();
    }

    /** {@return the stages of the node's work, which may overlap} */
    public List<Stage> stages() {
        return reply.spans().stream()
                .map(span -> new Stage(span.lane(), span.stage(), span.startNanos(), span.endNanos()))
                .toList();
    }

    byte[] proof() {
        return reply.proof();
    }
}
