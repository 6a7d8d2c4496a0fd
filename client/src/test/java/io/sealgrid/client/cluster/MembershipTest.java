package io.sealgrid.client.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.ignite.Ignite;
import org.apache.ignite.failure.FailureContext;
import org.apache.ignite.failure.FailureType;
import org.apache.ignite.internal.IgniteEx;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MembershipTest {
    @Test
    void anInterruptFromAFailedStartDoesNotKeepAMemberOut() {
        AtomicInteger starts = new AtomicInteger();
        CompletableFuture<Boolean> interruptedAtThird = new CompletableFuture<>();
        try (Membership membership = Membership.lasting(_ -> {
            if (starts.incrementAndGet() == 1) {
                return Member.embeddedNode(new ClusterSettings(Optional.empty(), List.of()));
            }
            if (starts.get() == 3) {
                interruptedAtThird.complete(Thread.currentThread().isInterrupted());
            }
            Thread.currentThread().interrupt();
            throw new ClusterException("the join timed out");
        })) {
            membership.rejoin(List.of());

            assertThat(interruptedAtThird.join()).isFalse();
        }
    }

    @Test
    void aFailureOfIgniteIsLoggedAsALostConnectionAndTheMemberJoinsAgain() throws InterruptedException {
        PrintStream stderr = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        BlockingQueue<Ignite> instances = new LinkedBlockingQueue<>();
        try (Membership membership =
                Membership.lasting(_ -> Member.embeddedNode(new ClusterSettings(Optional.empty(), List.of())))) {
            membership.onJoin(instances::add);
            IgniteEx first = (IgniteEx) instances.take();
            System.setErr(new PrintStream(log, true, UTF_8));

            first.context().failure().process(new FailureContext(FailureType.CRITICAL_ERROR, new IOException("cut")));

            assertThat(instances.take().name()).isNotEqualTo(first.name());
        } finally {
            System.setErr(stderr);
        }
        assertThat(log.toString(UTF_8))
                .contains("IOException: cut); this process keeps running", "joins again")
                .doesNotContain("Stopping local node");
    }
}
