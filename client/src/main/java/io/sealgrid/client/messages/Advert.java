package io.sealgrid.client.messages;

import com.google.common.hash.Hashing;
import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import io.sealgrid.proofs.groth16.VerifyingKey;
import java.util.List;

/**
 * What a node offers.
 *
 * @param openCalls the ids of the asking client's calls that the node has yet to answer
 */
public record Advert(List<Device> devices, List<Long> openCalls) implements Reply {
    /**
     * One device of the node.
     *
     * @param id {@code GPU-<uuid>} or {@code cpu}
     * @param permits the partitions that it admits at once, from all clients together
     * @param reason why it is in its state, or empty
     */
    public record Device(
            String id, String name, long memoryBytes, int permits, List<Key> keys, DeviceState state, String reason) {}

    /** A circuit, and the digest of the verifying key that its proofs will fit. */
    public record Key(String circuit, String digest) {
        public static Key of(String circuit, VerifyingKey key) {
            return new Key(circuit, Hashing.sha256().hashBytes(key.toBytes()).toString());
        }
    }

    void write(ByteArrayDataOutput out) {
        Wire.writeList(out, devices, device -> {
            out.writeUTF(device.id());
            out.writeUTF(device.name());
            out.writeLong(device.memoryBytes());
            out.writeInt(device.permits());
            Wire.writeList(out, device.keys(), key -> {
                out.writeUTF(key.circuit());
                out.writeUTF(key.digest());
            });
            out.writeUTF(device.state().name());
            Wire.writeText(out, device.reason());
        });
        Wire.writeList(out, openCalls, out::writeLong);
    }

    static Advert read(ByteArrayDataInput in) {
        List<Device> devices = Wire.readList(
                in,
                () -> new Device(
                        in.readUTF(),
                        in.readUTF(),
                        in.readLong(),
                        in.readInt(),
                        Wire.readList(in, () -> new Key(in.readUTF(), in.readUTF())),
                        DeviceState.valueOf(in.readUTF()),
                        in.readUTF()));
        return new Advert(devices, Wire.readList(in, in::readLong));
    }
}
