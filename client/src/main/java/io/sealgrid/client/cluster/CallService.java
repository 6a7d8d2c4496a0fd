package io.sealgrid.client.cluster;

import io.sealgrid.client.messages.Call;
import io.sealgrid.client.messages.Reply;
import java.util.concurrent.CompletableFuture;
import org.apache.ignite.Ignite;
import org.jspecify.annotations.Nullable;

/** The node's side of a compute job. The node alone decides what its devices do. */
public interface CallService {
    /** Returns at once. Cancelling the result drops the work if it has not reached the device. */
    CompletableFuture<Reply> serve(Call call);

    /** Makes this service the one that the node's jobs call. */
    default void installOn(Ignite node) {
        node.cluster().nodeLocalMap().put(CallService.class, this);
    }

    /** The installed service, if the node has got that far. */
    static @Nullable CallService on(Ignite node) {
        return (CallService) node.cluster().nodeLocalMap().get(CallService.class);
    }
}
