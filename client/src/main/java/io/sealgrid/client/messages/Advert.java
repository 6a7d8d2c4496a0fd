package io.sealgrid.client.messages;

import com.google.common.hash.Hashing;
import io.sealgrid.proofs.groth16.VerifyingKey;
import java.util.List;
import java.util.Optional;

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
     * @param running those that it has now
     * @param reason why it is in its state, or empty
     */
    public record Device(
            String id,
            String name,
            long memoryBytes,
            int permits,
            int running,
            List<Offer> offers,
            DeviceState state,
            String reason,
            Use use) {
        public Device(
                String id,
                String name,
                long memoryBytes,
                int permits,
                int running,
                List<Offer> offers,
                DeviceState state,
                String reason) {
            this(id, name, memoryBytes, permits, running, offers, state, reason, new Use(0, "", "", 0));
        }

        public List<Key> keys() {
            return offers.stream().map(Offer::key).toList();
        }

        /** Empty if the device does not serve the key. */
        public Optional<Place> placeOf(Key key) {
            for (Offer offer : offers) {
                if (offer.key().equals(key)) {
                    return Optional.of(offer.place());
                }
            }
            return Optional.empty();
        }
    }

    /**
     * What a device is used for. It is shown to people, and routing ignores it.
     *
     * @param usedBytes of its memory, by its provers
     * @param job the label of its oldest partition's job, or empty
     * @param circuit of that partition, or empty
     * @param srsLimitBytes the host memory that its node may spend on the SRS of all its devices
     */
    public record Use(long usedBytes, String job, String circuit, long srsLimitBytes) {}

    /** A key that a device serves, and where its SRS of so many bytes is now. */
    public record Offer(Key key, Place place, long bytes) {}

    /** How near an SRS is to a device. The nearest is first. */
    public enum Place {
        DEVICE,
        HOST,
        DISK,
        /** It would not load, and is not tried again for a while. */
        FAILED
    }

    /** A circuit, and the digest of the verifying key that its proofs will fit. */
    public record Key(String circuit, String digest) {
        public static Key of(String circuit, VerifyingKey key) {
            return new Key(circuit, Hashing.sha256().hashBytes(key.toBytes()).toString());
        }
    }
}
