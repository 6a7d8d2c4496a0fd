package io.sealgrid.client.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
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
}
