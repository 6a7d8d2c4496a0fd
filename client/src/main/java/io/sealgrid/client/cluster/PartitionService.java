package io.sealgrid.client.cluster;

import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import java.util.concurrent.CompletableFuture;
import org.apache.ignite.Ignite;
import org.jspecify.annotations.Nullable;

/** The node's side of a compute job. The node alone decides what its devices do. */
public interface PartitionService {
    /** Returns at once. Cancelling the result drops the work if it has not reached the device. */
    CompletableFuture<Reply> prove(Request request);

    /** Makes this service the one that the node's jobs call. */
    default void installOn(Ignite node) {
        node.cluster().nodeLocalMap().put(PartitionService.class, this);
    }

    /** The installed service, if the node has got that far. */
    static @Nullable PartitionService on(Ignite node) {
        return (PartitionService) node.cluster().nodeLocalMap().get(PartitionService.class);
    }
}
