package io.sealgrid.client.messages;

import com.google.common.hash.Hashing;
import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import io.sealgrid.proofs.groth16.VerifyingKey;
import java.util.List;

/** What a node that is ready offers. */
public record Advert(List<Device> devices) {
    /**
     * One device of the node.
     *
     * @param id {@code GPU-<uuid>} or {@code cpu}
     * @param depth the partitions that it works on at once
     */
    public record Device(String id, String name, long memoryBytes, int depth, List<Key> keys) {}

    /** A circuit, and the digest of the verifying key that its proofs will fit. */
    public record Key(String circuit, String digest) {
        public static Key of(String circuit, VerifyingKey key) {
            return new Key(circuit, Hashing.sha256().hashBytes(key.toBytes()).toString());
        }
    }

    public byte[] encode() {
        ByteArrayDataOutput out = Wire.writer();
        Wire.writeList(out, devices, device -> {
            out.writeUTF(device.id());
            out.writeUTF(device.name());
            out.writeLong(device.memoryBytes());
            out.writeInt(device.depth());
            Wire.writeList(out, device.keys(), key -> {
                out.writeUTF(key.circuit());
                out.writeUTF(key.digest());
            });
        });
        return out.toByteArray();
    }

    public static Advert decode(byte[] message) {
        ByteArrayDataInput in = Wire.reader(message);
        return new Advert(Wire.readList(
                in,
                () -> new Device(
                        in.readUTF(),
                        in.readUTF(),
                        in.readLong(),
                        in.readInt(),
                        Wire.readList(in, () -> new Key(in.readUTF(), in.readUTF())))));
    }
}
