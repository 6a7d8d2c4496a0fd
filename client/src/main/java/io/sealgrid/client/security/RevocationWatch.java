package io.sealgrid.client.security;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.ignite.lifecycle.LifecycleBean;
import org.apache.ignite.lifecycle.LifecycleEventType;

/** Has a member reread its CRL file for as long as one Ignite instance runs. */
final class RevocationWatch implements LifecycleBean {
    private final Credentials credentials;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("sealgrid-revocations").factory());

    RevocationWatch(Credentials credentials) {
        this.credentials = credentials;
    }

    @Override
    public void onLifecycleEvent(LifecycleEventType event) {
        if (event == LifecycleEventType.AFTER_NODE_START) {
            var _ = timer.scheduleWithFixedDelay(credentials::followRevocations, 1, 1, SECONDS);
        } else if (event == LifecycleEventType.AFTER_NODE_STOP) {
            timer.shutdown();
        }
    }
}
