package io.sealgrid.client.routing;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.cluster.Roster;
import io.sealgrid.client.messages.Advert;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulerTest {
    private static final Advert.Key KEY = new Advert.Key("porep-32GiB", "official");
    private static final Advert.Key OTHER_CIRCUIT = new Advert.Key("porep-64GiB", "official");

    private final Scheduler scheduler = new Scheduler();

    @ParameterizedTest
    @CsvSource({"1, 10", "2, 13", "3, 10", "10, 10", "64, 10", "7, 126"})
    void spreadsEachSectorEvenly(int pairs, int partitions) {
        farm(IntStream.range(0, pairs).mapToObj(i -> pair(i / 4, i, 100, KEY)).toArray(Pair[]::new));

        for (long sector = 0; sector < 3; sector++) {
            long number = sector;
            Collection<Long> shares = IntStream.range(0, partitions)
                    .mapToObj(k -> scheduler.acquire(demand(number, k)).resultNow())
                    .collect(groupingBy(identity(), counting()))
                    .values();

            assertThat(shares)
                    .hasSize(Math.min(pairs, partitions))
                    .allSatisfy(share -> assertThat(share.intValue())
                            .isBetween(partitions / pairs, Math.ceilDiv(partitions, pairs)));
        }
    }

    @Test
    void onAnIdleFarmAffinityPicksTheNodeAndTheContentPicksItsDevice() {
        Pair[] pairs = {pair(1, 0, 3, KEY), pair(2, 1, 3, KEY), pair(2, 2, 3, KEY), pair(5, 3, 3, KEY)};
        farm(pairs);

        assertThat(idleChoice(2, 10)).isEqualTo(pairs[1]);
        assertThat(idleChoice(2, -11)).isEqualTo(pairs[2]);
        assertThat(idleChoice(3, 10))
                .as("the node after a home without the key")
                .isEqualTo(pairs[3]);
        assertThat(idleChoice(9, 10)).as("round the ring").isEqualTo(pairs[0]);
    }

    @Test
    void prefersAnIdlePairToTheHomeOfTheContent() {
        farm(pair(0, 0, 3, KEY), pair(1, 1, 3, KEY));

        assertThat(scheduler.acquire(demand(0, 0)).resultNow())
                .isNotEqualTo(scheduler.acquire(demand(1, 0)).resultNow());
    }

    @Test
    void sendsTwiceTheDepthAndThenTheOldestThatStillWaits() {
        Pair only = pair(0, 0, 2, KEY);
        farm(only);
        for (int k = 0; k < 4; k++) {
            assertThat(scheduler.acquire(demand(0, k))).isCompletedWithValue(only);
        }
        CompletableFuture<Pair> youngest = scheduler.acquire(demand(2, 0));
        CompletableFuture<Pair> older = scheduler.acquire(demand(1, 1));
        scheduler.acquire(demand(1, 0)).cancel(false);
        assertThat(older).isNotDone();

        scheduler.release(demand(0, 0), only);

        assertThat(older).isCompletedWithValue(only);
        assertThat(youngest).isNotDone();
    }

    @Test
    void aFullCircuitDoesNotHoldUpAnother() {
        Pair other = pair(1, 1, 1, OTHER_CIRCUIT);
        farm(pair(0, 0, 1, KEY), other);
        List<CompletableFuture<Pair>> queue = IntStream.range(0, 3)
                .mapToObj(k -> scheduler.acquire(demand(0, k)))
                .toList();

        assertThat(scheduler.acquire(new Demand(1, 0, OTHER_CIRCUIT, 0, 0, Set.of())))
                .isCompletedWithValue(other);
        assertThat(queue.getLast()).isNotDone();
    }

    @Test
    void leavesOutPairsWithAnotherKeyAndThoseThatDeclined() {
        Pair declined = pair(1, 1, 3, KEY);
        Pair willing = pair(2, 2, 3, KEY);
        farm(pair(0, 0, 3, new Advert.Key(KEY.circuit(), "test")), declined, willing);

        assertThat(scheduler.acquire(new Demand(0, 0, KEY, 0, 0, Set.of(declined))))
                .isCompletedWithValue(willing);
        assertThatThrownBy(scheduler.acquire(new Demand(0, 1, KEY, 0, 0, Set.of(declined, willing)))::join)
                .hasMessageContaining("stopped taking work");
    }

    @Test
    void failsWhatWaitsWhenTheLastPairGoes() {
        farm(pair(0, 0, 1, KEY));
        CompletableFuture<Pair> waiting = IntStream.range(0, 3)
                .mapToObj(k -> scheduler.acquire(demand(0, k)))
                .toList()
                .getLast();

        farm();

        assertThat(waiting.exceptionNow()).hasMessage("no node serves porep-32GiB: the farm has no nodes");
    }

    private Pair idleChoice(long home, long contentKey) {
        Demand demand = new Demand(0, 0, KEY, contentKey, home, Set.of());
        Pair pair = scheduler.acquire(demand).resultNow();
        scheduler.release(demand, pair);
        return pair;
    }

    private void farm(Pair... pairs) {
        scheduler.update(new Roster(List.of(pairs), List.of()));
    }

    private static Demand demand(long sector, int partition) {
        return new Demand(sector, partition, KEY, 0, 0, Set.of());
    }

    private static Pair pair(int node, int device, int depth, Advert.Key key) {
        return new Pair(
                new UUID(0, node),
                node,
                "node-" + node,
                new Advert.Device("GPU-" + device, "card", 1, depth, List.of(key)));
    }
}
