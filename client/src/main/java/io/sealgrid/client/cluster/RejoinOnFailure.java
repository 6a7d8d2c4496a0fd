package io.sealgrid.client.cluster;

import org.apache.ignite.Ignite;
import org.apache.ignite.ShutdownPolicy;
import org.apache.ignite.failure.AbstractFailureHandler;
import org.apache.ignite.failure.FailureContext;
import org.apache.ignite.internal.IgnitionEx;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stops an Ignite instance that has failed, for its {@link Membership} to start another. Ignite's own handler does the same, but
 * logs "Stopping local node", which reads as if the process were ending.
 */
final class RejoinOnFailure extends AbstractFailureHandler {
    private static final Logger LOG = LoggerFactory.getLogger(RejoinOnFailure.class);

    @Override
    protected boolean handle(Ignite ignite, FailureContext failure) {
        LOG.warn(
                "the connection to the farm has failed ({}); this process keeps running",
                String.valueOf(failure.error()));
        // Stopping waits for Ignite's threads, and this is one of them.
        Thread.ofPlatform()
                .name("sealgrid-leave")
                .start(() -> IgnitionEx.stop(ignite.name(), true, ShutdownPolicy.IMMEDIATE, true));
        return true;
    }
}
