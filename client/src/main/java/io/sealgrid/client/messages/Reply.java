package io.sealgrid.client.messages;

import com.google.common.base.Ascii;
import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import java.util.List;

/** A node's answer to a {@link Request}. Failures travel as values, so that no exception is ever deserialized. */
public sealed interface Reply {
    /**
     * The device's proof, not yet checked in any way.
     *
     * @param proof from {@code Proof.toBytes()}
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Proved(byte[] proof, long uploadedBytes, List<Span> spans) implements Reply {}

    /** There is no proof. */
    record Refused(Cause cause, String reason) implements Reply {}

    /** One stage of the work, on the node's {@link System#nanoTime} clock. */
    record Span(String lane, String stage, long startNanos, long endNanos) {}

    /** Who is to blame for a refusal, which decides what the client does next. */
    enum Cause {
        /** The partition has no witness, on any device. */
        BAD_INPUT,
        /** The device or its node failed. */
        FAULT,
        /** This pair does not take the work now, and another may. */
        UNAVAILABLE
    }

    default byte[] encode() {
        ByteArrayDataOutput out = Wire.writer();
        out.writeBoolean(this instanceof Proved);
        switch (this) {
            case Proved(byte[] proof, long uploadedBytes, List<Span> spans) -> {
                Wire.writeBytes(out, proof);
                out.writeLong(uploadedBytes);
                Wire.writeList(out, spans, span -> {
                    out.writeUTF(span.lane());
                    out.writeUTF(span.stage());
                    out.writeLong(span.startNanos());
                    out.writeLong(span.endNanos());
                });
            }
            case Refused(Cause cause, String reason) -> {
                out.writeUTF(cause.name());
                // writeUTF takes 65,535 bytes at most, and three for some characters.
                out.writeUTF(Ascii.truncate(reason, 20_000, "..."));
            }
        }
        return out.toByteArray();
    }

    static Reply decode(byte[] message) {
        ByteArrayDataInput in = Wire.reader(message);
        if (!in.readBoolean()) {
            return new Refused(Cause.valueOf(in.readUTF()), in.readUTF());
        }
        return new Proved(
                Wire.readBytes(in),
                in.readLong(),
                Wire.readList(in, () -> new Span(in.readUTF(), in.readUTF(), in.readLong(), in.readLong())));
    }
}
