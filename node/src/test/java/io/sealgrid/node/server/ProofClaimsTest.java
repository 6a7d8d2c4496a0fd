package io.sealgrid.node.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.client.cluster.Membership;
import io.sealgrid.node.testing.TestFarm;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ProofClaimsTest {
    @Test
    void aClaimThatLandsAfterItsWorkWasAbandonedHoldsNobodyUp() throws InterruptedException {
        try (Membership membership = TestFarm.embedded()) {
            CountDownLatch reachable = new CountDownLatch(1);
            AtomicInteger operations = new AtomicInteger();
            ProofClaims slowAtFirst = new ProofClaims(() -> {
                if (operations.incrementAndGet() == 1) {
                    Uninterruptibles.awaitUninterruptibly(reachable);
                }
                return membership.ignite();
            });
            ProofClaims.Entry late = slowAtFirst.entry("content");

            assertThat(late.claim()).as("it does not wait for the cache").isTrue();
            late.abandon();
            Thread.sleep(200);
            assertThat(operations).as("the removal waits for the claim").hasValue(1);
            reachable.countDown();
            TestFarm.await(() -> operations.get() == 2);

            assertThat(new ProofClaims(membership::ignite).entry("content").follow(() -> true))
                    .isEmpty();
        }
    }
}
