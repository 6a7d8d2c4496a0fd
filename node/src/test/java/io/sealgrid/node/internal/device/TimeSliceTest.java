package io.sealgrid.node.internal.device;

import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.proofs.circuits.CircuitId;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TimeSliceTest {
    private static final Duration COST = Duration.ofSeconds(6);
    private static final long END = COST.toNanos() * TimeSlice.LENGTH_IN_CHANGES;
    private static final CircuitDemand SENIOR = new CircuitDemand(CircuitId.parse("snap-32GiB"), -2);
    private static final CircuitDemand JUNIOR = new CircuitDemand(CircuitId.parse("snap-32GiB"), 2);
    private static final Optional<CircuitDemand> NO_BID = Optional.empty();

    private final TimeSlice slice = new TimeSlice(CircuitId.parse("porep-32GiB"), COST, true, 0);

    @Test
    void aBusyCircuitYieldsToSeniorWorkOnceItsTurnHasPaidForTheChange() {
        slice.admitted(0);

        assertThat(slice.yieldsTo(SENIOR, NO_BID, false, END - 1)).isFalse();
        assertThat(slice.yieldsTo(SENIOR, NO_BID, false, END)).isTrue();
        assertThat(slice.yieldsTo(JUNIOR, NO_BID, false, END)).isFalse();
        assertThat(slice.yieldsTo(
                        SENIOR, Optional.of(new CircuitDemand(CircuitId.parse("porep-32GiB"), -3)), false, END))
                .isFalse();

        slice.admitted(3);
        assertThat(slice.yieldsTo(JUNIOR, NO_BID, false, END))
                .as("its own work is younger by now")
                .isTrue();
    }

    @Test
    void aNewTurnWaitsForItsFirstPartitionButNotForEver() {
        TimeSlice free = new TimeSlice(CircuitId.parse("porep-32GiB"), Duration.ZERO, true, 0);

        assertThat(free.yieldsTo(SENIOR, NO_BID, false, 1)).isFalse();
        assertThat(free.yieldsTo(SENIOR, NO_BID, true, 1)).isFalse();
        assertThat(free.yieldsTo(JUNIOR, NO_BID, true, TimeSlice.FIRST_WAIT.toNanos()))
                .isTrue();
    }

    @Test
    void anIdleCircuitYieldsWithinItsTurn() {
        slice.admitted(0);
        slice.finished(10);

        assertThat(slice.yieldsTo(JUNIOR, NO_BID, true, 11)).isFalse();
        assertThat(slice.yieldsTo(JUNIOR, NO_BID, true, 10 + TimeSlice.NEXT_WAIT.toNanos()))
                .isTrue();
    }

    @Test
    void windowPoStWaitsForNoTurn() {
        assertThat(slice.yieldsTo(new CircuitDemand(CircuitId.parse("window-32GiB"), 0), NO_BID, false, 0))
                .isTrue();
    }
}
