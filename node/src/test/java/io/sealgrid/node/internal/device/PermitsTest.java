package io.sealgrid.node.internal.device;

import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.client.messages.Reply;
import io.sealgrid.proofs.circuits.CircuitId;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PermitsTest {
    private static final CircuitId CIRCUIT = CircuitId.parse("porep-32GiB");
    private static final UUID OWNER = new UUID(0, 1);
    private static final UUID LOW = new UUID(0, 2);
    private static final UUID HIGH = new UUID(0, 3);
    private static final Duration HEAD_START = Duration.ofMinutes(5);
    private static final Reply RESERVED = new Reply.Granted(false);

    private long now;
    private final Permits permits = new Permits(() -> now);

    @BeforeEach
    void fillTheDevice() {
        permits.open(CIRCUIT, 3);
        for (int i = 0; i < 4; i++) {
            assertThat(permits.tryAcquire(OWNER, CIRCUIT)).isTrue();
        }
        assertThat(permits.tryAcquire(OWNER, CIRCUIT)).isFalse();
    }

    @Test
    void aFreedPermitIsKeptForTheMostSeniorBid() {
        CompletableFuture<Reply> low = permits.bid(LOW, CIRCUIT, Duration.ZERO);
        CompletableFuture<Reply> high = permits.bid(HIGH, CIRCUIT, HEAD_START);

        permits.release();

        assertThat(high).isCompletedWithValue(RESERVED);
        assertThat(low).isNotDone();
        assertThat(permits.tryAcquire(OWNER, CIRCUIT)).isFalse();
        assertThat(permits.tryAcquire(HIGH, CIRCUIT)).isTrue();
        assertThat(permits.tryAcquire(HIGH, CIRCUIT)).isFalse();
    }

    @Test
    void aBidThatHasWaitedLongEnoughBeatsANewOneOfHigherPriority() {
        CompletableFuture<Reply> low = permits.bid(LOW, CIRCUIT, Duration.ZERO);
        now += HEAD_START.toNanos() + 1;
        var _ = permits.bid(HIGH, CIRCUIT, HEAD_START);

        permits.release();

        assertThat(low).isCompletedWithValue(RESERVED);
    }

    @Test
    void aPermitThatItsWinnerDoesNotUseGoesToTheNext() {
        CompletableFuture<Reply> low = permits.bid(LOW, CIRCUIT, Duration.ZERO);
        var _ = permits.bid(HIGH, CIRCUIT, HEAD_START);
        permits.release();

        now += Permits.RESERVATION.toNanos();
        permits.grant();

        assertThat(low).isCompletedWithValue(RESERVED);
    }

    @Test
    void aClientHasOneBidAndAWithdrawnOneGetsNothing() {
        CompletableFuture<Reply> replaced = permits.bid(LOW, CIRCUIT, Duration.ZERO);
        CompletableFuture<Reply> latest = permits.bid(LOW, CIRCUIT, HEAD_START);
        assertThat(replaced).isCancelled();
        assertThat(permits.waitingClients()).isOne();

        latest.cancel(false);
        permits.release();

        assertThat(permits.tryAcquire(OWNER, CIRCUIT)).isTrue();
    }

    @Test
    void aBidForAnotherCircuitWaitsForTheChangeAndHoldsNobodyUp() {
        CompletableFuture<Reply> other = permits.bid(LOW, CircuitId.parse("snap-32GiB"), HEAD_START);
        permits.release();

        assertThat(permits.tryAcquire(LOW, CircuitId.parse("snap-32GiB"))).isFalse();
        assertThat(permits.tryAcquire(OWNER, CIRCUIT)).isTrue();
        assertThat(permits.demands()).extracting(CircuitDemand::circuit).containsExactly(CircuitId.parse("snap-32GiB"));

        permits.close();
        permits.release();
        assertThat(permits.tryAcquire(OWNER, CIRCUIT)).isFalse();
        assertThat(other).isNotDone();

        permits.open(CircuitId.parse("snap-32GiB"), 3);
        assertThat(other).isCompletedWithValue(RESERVED);
    }

    @Test
    void withRoomToSpareNothingIsReserved() {
        permits.release();
        permits.release();

        assertThat(permits.bid(LOW, CIRCUIT, Duration.ZERO)).isCompletedWithValue(new Reply.Granted(true));
        assertThat(permits.tryAcquire(OWNER, CIRCUIT)).isTrue();
        assertThat(permits.tryAcquire(HIGH, CIRCUIT)).isTrue();
    }
}
