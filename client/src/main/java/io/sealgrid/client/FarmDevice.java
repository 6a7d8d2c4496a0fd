package io.sealgrid.client;

import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.proofs.Api;
import java.util.List;
import java.util.Optional;

/** One device of the farm, as its node last described it. */
@Api
public final class FarmDevice {
    /** How near an SRS is to the device. More places may be added. */
    public enum Place {
        /** The device is ready to prove with it. */
        DEVICE,
        /** It is in the memory of the device's host. */
        HOST,
        /** It would have to be read from its file. */
        DISK
    }

    /**
     * The SRS of a circuit that the device serves.
     *
     * @param circuit such as {@code porep-32GiB}
     * @param bytes its size in memory
     * @param place where it is now
     */
    public record Srs(String circuit, long bytes, Place place) {}

    /**
     * A partition that the device has admitted.
     *
     * @param job the label of its job, as the node logs it
     * @param circuit such as {@code porep-32GiB}
     */
    public record Work(String job, String circuit) {}

    private final Pair pair;

    FarmDevice(Pair pair) {
        this.pair = pair;
    }

    /** {@return the name of its node} */
    public String node() {
        return pair.nodeName();
    }

    /** {@return {@code GPU-<uuid>} or {@code cpu}} */
    public String id() {
        return pair.device().id();
    }

    /** {@return the name of its model} */
    public String name() {
        return pair.device().name();
    }

    /** {@return all the memory that it has} */
    public long memoryBytes() {
        return pair.device().memoryBytes();
    }

    /** {@return the part of its memory that sealgrid has taken} */
    public long usedBytes() {
        return pair.device().use().usedBytes();
    }

    /** {@return the host memory that its node may spend on SRS, for all its devices together} */
    public long srsLimitBytes() {
        return pair.device().use().srsLimitBytes();
    }

    /** {@return the partition that it has had longest, from any client} */
    public Optional<Work> oldestWork() {
        Advert.Use use = pair.device().use();
        return use.circuit().isEmpty() ? Optional.empty() : Optional.of(new Work(use.job(), use.circuit()));
    }

    /** {@return {@code serving} if it takes work, or else a word such as {@code paused} or {@code quarantined}} */
    public String state() {
        return pair.device().state().toString();
    }

    /** {@return the partitions that it has admitted, from all clients} */
    public int running() {
        return pair.device().running();
    }

    /** {@return the SRS of each circuit that it serves} */
    public List<Srs> circuits() {
        return pair.device().offers().stream()
                .map(offer -> new Srs(
                        offer.key().circuit(),
                        offer.bytes(),
                        switch (offer.place()) {
                            case DEVICE -> Place.DEVICE;
                            case HOST -> Place.HOST;
                            case DISK, FAILED -> Place.DISK;
                        }))
                .toList();
    }

    @Override
    public String toString() {
        return pair.toString();
    }
}
