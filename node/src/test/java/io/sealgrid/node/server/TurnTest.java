package io.sealgrid.node.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TurnTest {
    private static final Duration COST = Duration.ofSeconds(6);
    private static final long END = COST.toNanos() * Turn.LENGTH_IN_CHANGES;
    private static final Claim SENIOR = new Claim("snap-32GiB", -2);
    private static final Claim JUNIOR = new Claim("snap-32GiB", 2);
    private static final Optional<Claim> NO_BID = Optional.empty();

    private final Turn turn = new Turn("porep-32GiB", COST, true, 0);

    @Test
    void aBusyCircuitYieldsToSeniorWorkOnceItsTurnHasPaidForTheChange() {
        turn.admitted(0);

        assertThat(turn.yieldsTo(SENIOR, NO_BID, false, END - 1)).isFalse();
        assertThat(turn.yieldsTo(SENIOR, NO_BID, false, END)).isTrue();
        assertThat(turn.yieldsTo(JUNIOR, NO_BID, false, END)).isFalse();
        assertThat(turn.yieldsTo(SENIOR, Optional.of(new Claim("porep-32GiB", -3)), false, END))
                .isFalse();

        turn.admitted(3);
        assertThat(turn.yieldsTo(JUNIOR, NO_BID, false, END))
                .as("its own work is younger by now")
                .isTrue();
    }

    @Test
    void aNewTurnWaitsForItsFirstPartitionButNotForEver() {
        Turn free = new Turn("porep-32GiB", Duration.ZERO, true, 0);

        assertThat(free.yieldsTo(SENIOR, NO_BID, false, 1)).isFalse();
        assertThat(free.yieldsTo(SENIOR, NO_BID, true, 1)).isFalse();
        assertThat(free.yieldsTo(JUNIOR, NO_BID, true, Turn.FIRST_WAIT.toNanos()))
                .isTrue();
    }

    @Test
    void anIdleCircuitYieldsWithinItsTurn() {
        turn.admitted(0);
        turn.finished(10);

        assertThat(turn.yieldsTo(JUNIOR, NO_BID, true, 11)).isFalse();
        assertThat(turn.yieldsTo(JUNIOR, NO_BID, true, 10 + Turn.NEXT_WAIT.toNanos()))
                .isTrue();
    }

    @Test
    void windowPoStWaitsForNoTurn() {
        assertThat(turn.yieldsTo(new Claim("window-32GiB", 0), NO_BID, false, 0))
                .isTrue();
    }
}
