package io.sealgrid.client.cluster;

import io.sealgrid.client.messages.Advert;
import java.util.UUID;

/**
 * One device of one node: the place to which a partition is routed.
 *
 * @param nodeOrder the node's place in the order of joining, which is the same for every member
 */
public record Pair(UUID nodeId, long nodeOrder, String nodeName, Advert.Device device) {
    @Override
    public String toString() {
        return "device %s of node %s".formatted(device.id(), nodeName);
    }
}
