package io.sealgrid.client.cluster;

import io.sealgrid.client.messages.Advert;
import java.util.UUID;

/**
 * One device of one node, as last advertised: the place to which a partition is routed.
 *
 * @param nodeOrder the node's place in the order of joining, which is the same for every member
 * @param askedNanos when the advert was asked for, so it shows nothing older than that
 */
public record Pair(UUID nodeId, long nodeOrder, String nodeName, Advert.Device device, long askedNanos) {
    /** What stays the same from one advert to the next. */
    public record Id(UUID node, String device) {}

    public Id id() {
        return new Id(nodeId, device.id());
    }

    /** By default, Ignite names a node by its addresses and its port. */
    public String host() {
        return nodeName.replaceFirst(":\\d+$", "");
    }

    @Override
    public String toString() {
        return "device %s of node %s".formatted(device.id(), nodeName);
    }
}
