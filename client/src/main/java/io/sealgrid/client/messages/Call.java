package io.sealgrid.client.messages;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import java.util.UUID;

/**
 * A request with its sender.
 *
 * @param client random for each client, and unchanged when it joins again
 * @param id unique among that client's calls
 */
public record Call(UUID client, long id, Request request) {
    /** The version of all messages. Members of different versions refuse each other. */
    public static final int VERSION = 3;

    public byte[] encode() {
        ByteArrayDataOutput out = Wire.writer();
        out.writeLong(client.getMostSignificantBits());
        out.writeLong(client.getLeastSignificantBits());
        out.writeLong(id);
        Request.write(request, out);
        return out.toByteArray();
    }

    public static Call decode(byte[] message) {
        ByteArrayDataInput in = Wire.reader(message);
        return new Call(new UUID(in.readLong(), in.readLong()), in.readLong(), Request.read(in));
    }
}
