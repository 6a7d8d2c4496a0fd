package io.sealgrid.client.cluster;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpulsionWatchTest {
    private final List<UUID> peers = new ArrayList<>();
    private final Set<UUID> answering = new HashSet<>();
    private int rejoins;
    private final ExpulsionWatch watch = new ExpulsionWatch(
            () -> List.copyOf(peers), peer -> completedFuture(answering.contains(peer)), () -> rejoins++);

    /** Each letter is a peer, the oldest first: it answers (a) or is silent (s). */
    @ParameterizedTest
    @CsvSource({"'', 0", "a, 0", "s, 1", "sss, 1", "ssa, 1", "sa, 0", "saa, 0", "ass, 0"})
    void aNodeJoinsAgainOnlyIfTheOldestAndMostOthersStaySilent(String farm, int expected) {
        farm.chars().forEach(letter -> addPeer(letter == 'a'));

        look(ExpulsionWatch.UNANSWERED_LOOKS - 1);
        assertThat(rejoins).isZero();
        look(1);
        assertThat(rejoins).isEqualTo(expected);
    }

    @Test
    void peersThatIgniteIsRemovingAreNoSignOfExpulsion() {
        IntStream.range(0, 5).forEach(_ -> addPeer(false));
        while (!peers.isEmpty()) {
            look(ExpulsionWatch.UNANSWERED_LOOKS - 1);
            peers.removeFirst();
        }

        assertThat(rejoins).isZero();
    }

    @Test
    void oneAnswerStartsTheCountAnew() {
        addPeer(false);
        look(ExpulsionWatch.UNANSWERED_LOOKS - 1);
        answering.addAll(peers);
        look(1);
        answering.clear();
        look(ExpulsionWatch.UNANSWERED_LOOKS - 1);

        assertThat(rejoins).isZero();
    }

    private void addPeer(boolean answers) {
        peers.add(UUID.randomUUID());
        if (answers) {
            answering.add(peers.getLast());
        }
    }

    private void look(int times) {
        IntStream.range(0, times).forEach(_ -> watch.look());
    }
}
