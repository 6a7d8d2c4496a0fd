package io.sealgrid.client.messages;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import java.util.List;

/** A node's answer to a {@link Request}. Failures travel as values, so that no exception is ever deserialized. */
public sealed interface Reply permits Advert, Reply.Proved, Reply.Granted, Reply.Done, Reply.Moved, Reply.Refused {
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

    /** The request was not met. */
    record Refused(Cause cause, String reason) implements Reply {}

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
        ByteArrayDataOutput out = Wire.writer();
        out.writeUTF(getClass().getSimpleName());
        switch (this) {
            case Advert advert -> advert.write(out);
            case Proved proved -> {
                Wire.writeBytes(out, proved.proof());
                out.writeBoolean(proved.reused());
                out.writeLong(proved.uploadedBytes());
                Wire.writeList(out, proved.spans(), span -> {
                    out.writeUTF(span.lane());
                    out.writeUTF(span.stage());
                    out.writeLong(span.startNanos());
                    out.writeLong(span.endNanos());
                });
            }
            case Granted granted -> out.writeBoolean(granted.spare());
            case Done _ -> {}
            case Moved moved -> out.writeLong(moved.bytes());
            case Refused refused -> {
                out.writeUTF(refused.cause().name());
                Wire.writeText(out, refused.reason());
            }
        }
        return out.toByteArray();
    }

    static Reply decode(byte[] message) {
        ByteArrayDataInput in = Wire.reader(message);
        return switch (in.readUTF()) {
            case "Advert" -> Advert.read(in);
            case "Proved" ->
                new Proved(
                        Wire.readBytes(in),
                        in.readBoolean(),
                        in.readLong(),
                        Wire.readList(in, () -> new Span(in.readUTF(), in.readUTF(), in.readLong(), in.readLong())));
            case "Granted" -> new Granted(in.readBoolean());
            case "Done" -> new Done();
            case "Moved" -> new Moved(in.readLong());
            case "Refused" -> new Refused(Cause.valueOf(in.readUTF()), in.readUTF());
            default -> throw new IllegalArgumentException("unknown kind of reply");
        };
    }
}
