package io.sealgrid.client.cluster;

import io.sealgrid.client.messages.NodeStatus;
import org.apache.ignite.Ignite;

/** The node's side of a {@link Survey}. */
@FunctionalInterface
public interface StatusService {
    /** Never waits for a device. */
    NodeStatus status();

    default void installOn(Ignite node) {
        node.cluster().nodeLocalMap().put(StatusService.class, this);
    }
}
