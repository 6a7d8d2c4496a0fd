package io.sealgrid.client.messages;

import io.sealgrid.client.internal.wire.Grid;
import java.util.List;

/** A node's answer to a {@link Request}. Failures travel as values, so that no exception is ever deserialized. */
public sealed interface Reply
        permits Advert, Reply.Proved, Reply.Granted, Reply.Done, Reply.Moved, Reply.Answer, Reply.Refused {
    /**
     * A proof, which the client has yet to check.
     *
     * @param proof from {@code Proof.toBytes()}
     * @param reused whether it was made for an earlier request with the same content
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Proved(byte[] proof, boolean reused, long uploadedBytes, List<Span> spans) implements Reply {}

    /**
     * The device has room.
     *
     * @param spare true if it has room for all who want it; else one permit is kept for this client, for a short time
     */
    record Granted(boolean spare) implements Reply {}

    /** The node has done as it was told. */
    record Done() implements Reply {}

    /** The node has loaded or freed so many bytes; none if there was nothing to do. */
    record Moved(long bytes) implements Reply {}

    /** An answer of {@code jobs.proto}. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Answer(byte[] answer) implements Reply {}

    /**
     * The request was not met.
     *
     * @param place where in its partition a bad input lies, such as "challenge 7", or empty; the reason starts with it
     */
    record Refused(Cause cause, String reason, String place) implements Reply {
        public Refused(Cause cause, String reason) {
            this(cause, reason, "");
        }
    }

    /** One stage of the work, on the node's {@link System#nanoTime} clock. */
    record Span(String lane, String stage, long startNanos, long endNanos) {}

    /** Who is to blame for a refusal, which decides what the client does next. */
    enum Cause {
        /** The partition has no witness, on any device. */
        BAD_INPUT,
        /** The device failed on this work. */
        FAULT,
        /** The device has no free permit, or another circuit loaded. */
        BUSY,
        /** The device or its node takes no work now. */
        UNAVAILABLE,
        /** The node left or fell silent while it had the work. */
        LOST
    }

    static Reply unavailable(String reason) {
        return new Refused(Cause.UNAVAILABLE, reason);
    }

    default byte[] encode() {
        return Wire.frame(ReplyCodec.toWire(this));
    }

    static Reply decode(byte[] message) {
        return ReplyCodec.fromWire(Wire.unframe(message, Grid.Reply.parser()));
    }
}
