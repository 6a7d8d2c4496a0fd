package io.sealgrid.client.cluster;

import static java.util.Objects.requireNonNull;

import org.apache.ignite.Ignite;
import org.apache.ignite.lang.IgniteCallable;
import org.apache.ignite.resources.IgniteInstanceResource;
import org.jspecify.annotations.Nullable;

/** Returns a node's encoded status, or no bytes if it has only just joined. */
final class StatusJob implements IgniteCallable<byte[]> {
    private static final long serialVersionUID = 1L;

    @IgniteInstanceResource
    private transient @Nullable Ignite node;

    @Override
    public byte[] call() {
        Object service = requireNonNull(node).cluster().nodeLocalMap().get(StatusService.class);
        return service instanceof StatusService installed ? installed.status().encode() : new byte[0];
    }
}
