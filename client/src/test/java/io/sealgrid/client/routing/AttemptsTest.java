package io.sealgrid.client.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.DeviceState;
import io.sealgrid.client.messages.Reply;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class AttemptsTest {
    private static final Pair PAIR = new Pair(
            new UUID(0, 0), 0, "n", new Advert.Device("GPU-0", "card", 1, 1, 0, List.of(), DeviceState.SERVING, ""), 0);

    private final Attempts attempts = new Attempts("f01000/1", 3);

    @Test
    void beingPassedOnCostsNothingAndBadInputIsFinal() {
        for (int i = 0; i < 100; i++) {
            assertThat(refuse(Reply.Cause.BUSY)).isPresent();
            assertThat(refuse(Reply.Cause.UNAVAILABLE)).isPresent();
        }

        assertThat(refuse(Reply.Cause.BAD_INPUT)).isEmpty();
        assertThat(attempts.count()).isOne();
        assertThat(attempts.failedOn()).isEmpty();
    }

    @Test
    void aPartitionThatTakesNodeAfterNodeWithItIsGivenUp() {
        for (int i = 0; i < 9; i++) {
            assertThat(refuse(Reply.Cause.LOST)).isPresent();
        }

        assertThatThrownBy(() -> refuse(Reply.Cause.LOST)).hasMessageStartingWith("partition 3 lost its node 10 times");
    }

    private Optional<Reply.Refused> refuse(Reply.Cause cause) {
        return attempts.judge(PAIR, new Reply.Refused(cause, "says no"), _ -> Optional.empty(), _ -> {});
    }
}
