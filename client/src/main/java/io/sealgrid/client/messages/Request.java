package io.sealgrid.client.messages;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;

/**
 * Asks one device of a node for the proof of one partition.
 *
 * @param assignment from {@code Assignment.toBytes()}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record Request(String device, String circuit, byte[] assignment) {
    public byte[] encode() {
        ByteArrayDataOutput out = Wire.writer();
        out.writeUTF(device);
        out.writeUTF(circuit);
        Wire.writeBytes(out, assignment);
        return out.toByteArray();
    }

    public static Request decode(byte[] message) {
        ByteArrayDataInput in = Wire.reader(message);
        return new Request(in.readUTF(), in.readUTF(), Wire.readBytes(in));
    }
}
