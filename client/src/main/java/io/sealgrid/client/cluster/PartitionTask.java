package io.sealgrid.client.cluster;

import static java.util.Objects.requireNonNull;

import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.ignite.Ignite;
import org.apache.ignite.IgniteException;
import org.apache.ignite.cluster.ClusterNode;
import org.apache.ignite.cluster.ClusterTopologyException;
import org.apache.ignite.compute.ComputeExecutionRejectedException;
import org.apache.ignite.compute.ComputeJob;
import org.apache.ignite.compute.ComputeJobResult;
import org.apache.ignite.compute.ComputeJobResultPolicy;
import org.apache.ignite.compute.ComputeTask;
import org.apache.ignite.compute.ComputeTaskFuture;
import org.jspecify.annotations.Nullable;

/**
 * Runs one {@link PartitionJob} on one node. It is a task because Ignite's {@code affinityCall} does not pass a
 * cancellation on to a suspended job. It has no failover, which would pick a node and ignore its devices and keys.
 */
public final class PartitionTask implements ComputeTask<byte[], byte[]> {
    private static final long serialVersionUID = 1L;

    private PartitionTask() {}

    /** Sends the request. A node that leaves counts as unavailable; cancelling the result cancels the job. */
    public static CompletableFuture<Reply> send(Ignite ignite, Pair pair, Request request) {
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        try {
            ComputeTaskFuture<byte[]> task = ignite.compute(ignite.cluster().forNodeId(pair.nodeId()))
                    .executeAsync(new PartitionTask(), request.encode());
            task.listen(done -> {
                try {
                    reply.complete(Reply.decode(done.get()));
                } catch (RuntimeException failure) {
                    fail(reply, failure);
                }
            });
            var _ = reply.whenComplete((_, _) -> {
                if (reply.isCancelled()) {
                    task.cancel();
                }
            });
        } catch (IgniteException failure) {
            fail(reply, failure);
        }
        return reply;
    }

    private static void fail(CompletableFuture<Reply> reply, RuntimeException failure) {
        if (failure instanceof IgniteException ignite
                && ignite.hasCause(ClusterTopologyException.class, ComputeExecutionRejectedException.class)) {
            reply.complete(new Reply.Refused(Reply.Cause.UNAVAILABLE, "the node left the farm"));
        } else {
            reply.completeExceptionally(failure);
        }
    }

    @Override
    public Map<ComputeJob, ClusterNode> map(List<ClusterNode> nodes, byte @Nullable [] request) {
        return Map.of(new PartitionJob(requireNonNull(request)), nodes.getFirst());
    }

    @Override
    public ComputeJobResultPolicy result(ComputeJobResult result, List<ComputeJobResult> received) {
        return ComputeJobResultPolicy.REDUCE;
    }

    @Override
    public byte[] reduce(List<ComputeJobResult> results) {
        ComputeJobResult result = results.getFirst();
        if (result.getException() != null) {
            throw result.getException();
        }
        return result.getData();
    }
}
