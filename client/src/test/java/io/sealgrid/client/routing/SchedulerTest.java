package io.sealgrid.client.routing;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.cluster.Roster;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.DeviceState;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import io.sealgrid.client.messages.Urgency;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchedulerTest {
    private static final Advert.Key KEY = new Advert.Key("porep-32GiB", "official");
    private static final Advert.Key OTHER_CIRCUIT = new Advert.Key("porep-64GiB", "official");

    private static final Advert.Key WINNING = new Advert.Key("winning-32GiB", "official");

    private record SentBid(Request.Bid bid, CompletableFuture<Reply> reply) {}

    private final List<SentBid> bids = new CopyOnWriteArrayList<>();
    private long now = 1;
    private final Scheduler scheduler = new Scheduler(
            (_, bid) -> {
                bids.add(new SentBid(bid, new CompletableFuture<>()));
                return bids.getLast().reply();
            },
            () -> now);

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
    void sendsAsManyAsThereArePermitsAndThenTheOldestThatStillWaits() {
        Pair only = pair(0, 0, 4, KEY);
        farm(only);
        for (int k = 0; k < 4; k++) {
            assertThat(scheduler.acquire(demand(0, k))).isCompletedWithValue(only);
        }
        CompletableFuture<Pair> youngest = scheduler.acquire(demand(2, 0));
        CompletableFuture<Pair> older = scheduler.acquire(demand(1, 1));
        scheduler.acquire(demand(1, 0)).cancel(false);
        assertThat(older).isNotDone();

        scheduler.release(demand(0, 0), only, Optional.empty());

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

        assertThat(scheduler.acquire(new Demand(0, 1, 0, 0, OTHER_CIRCUIT, Urgency.ROUTINE, 0, 0, Set.of())))
                .isCompletedWithValue(other);
        assertThat(queue.getLast()).isNotDone();
    }

    @Test
    void whatIsDueEarlierGoesFirst() {
        Pair only = pair(0, 0, 1, KEY);
        farm(only);
        var _ = scheduler.acquire(demand(0, 0));
        CompletableFuture<Pair> older = scheduler.acquire(demand(1, 0));
        CompletableFuture<Pair> urgent =
                scheduler.acquire(new Demand(-5, 2, 0, 0, KEY, Urgency.ROUTINE, 0, 0, Set.of()));

        scheduler.release(demand(0, 0), only, Optional.empty());

        assertThat(urgent).isCompletedWithValue(only);
        assertThat(older).isNotDone();
    }

    @Test
    void aBusyPairPassesWorkOnAndIsThenBidFor() {
        Pair busy = pair(0, 0, 1, KEY);
        Pair idle = pair(1, 1, 1, KEY);
        farm(busy, idle);
        assertThat(scheduler.acquire(demand(0, 0))).isCompletedWithValue(busy);

        assertThat(scheduler.passOn(demand(0, 0), busy, Reply.Cause.BUSY, demand(0, 0)))
                .isCompletedWithValue(idle);
        assertThat(bids).as("nothing waits").isEmpty();

        CompletableFuture<Pair> first = scheduler.acquire(demand(1, 0));
        CompletableFuture<Pair> second = scheduler.acquire(demand(2, 0));
        assertThat(bids).hasSize(1);
        bids.getFirst().reply().complete(new Reply.Granted(false));

        assertThat(first.join()).isEqualTo(busy);
        scheduler.release(demand(0, 0), idle, Optional.empty());
        assertThat(second).isCompletedWithValue(idle);
        assertThat(bids.getLast().reply())
                .as("the second bid, which is no longer needed")
                .isCancelled();
    }

    @Test
    void moreUrgentWorkRaisesTheBid() {
        Pair busy = pair(0, 0, 1, KEY);
        farm(busy);
        var _ = scheduler.acquire(demand(0, 0));
        var _ = scheduler.passOn(demand(0, 0), busy, Reply.Cause.BUSY, demand(0, 0));

        var _ = scheduler.acquire(new Demand(-60_000_000_000L, 1, 0, 0, KEY, Urgency.ROUTINE, 0, 0, Set.of()));

        assertThat(bids).extracting(sent -> sent.bid().seniorityMillis()).containsExactly(0L, 60_000L);
        assertThat(bids.getFirst().reply()).isCancelled();
    }

    @Test
    void aPairThatRefusedIsLeftAloneUntilANewerAdvert() {
        Pair only = pair(0, 0, 1, KEY);
        farm(only);
        var _ = scheduler.acquire(demand(0, 0));
        now = 10;
        CompletableFuture<Pair> again = scheduler.passOn(demand(0, 0), only, Reply.Cause.UNAVAILABLE, demand(0, 0));

        farm(new Pair(only.nodeId(), 0, only.nodeName(), only.device(), 9));
        assertThat(again).isNotDone();
        farm(new Pair(only.nodeId(), 0, only.nodeName(), only.device(), 11));
        assertThat(again).isCompleted();
    }

    @Test
    void aPairThatFailedOnAPartitionGetsItAgainOnlyIfThereIsNoOther() {
        Pair failed = pair(1, 1, 3, KEY);
        Pair other = pair(2, 2, 1, KEY);
        Pair otherKey = pair(0, 0, 3, new Advert.Key(KEY.circuit(), "test"));
        farm(otherKey, failed, other);
        assertThat(scheduler.acquire(new Demand(0, 0, 0, 0, KEY, Urgency.ROUTINE, 0, 0, Set.of(failed.id()))))
                .isCompletedWithValue(other);
        CompletableFuture<Pair> second =
                scheduler.acquire(new Demand(0, 0, 1, 0, KEY, Urgency.ROUTINE, 0, 0, Set.of(failed.id())));
        assertThat(second).isNotDone();

        farm(otherKey, failed);

        assertThat(second).isCompletedWithValue(failed);
    }

    @Test
    void eachWaitingPartitionAsksOneDeviceToChangeAndTheNearestSrsFirst() {
        Pair fromDisk = offering(0, "a:1", KEY, Advert.Place.DISK);
        Pair fromHost = offering(1, "b:1", KEY, Advert.Place.HOST);
        Pair ready = offering(2, "c:1", KEY, Advert.Place.DEVICE);
        farm(fromDisk, fromHost, ready);

        assertThat(scheduler.acquire(demand(0, 0))).isCompletedWithValue(ready);
        assertThat(bids).isEmpty();
        CompletableFuture<Pair> second = scheduler.acquire(demand(0, 1));
        assertThat(bids).extracting(sent -> sent.bid().device()).containsExactly("GPU-1");
        CompletableFuture<Pair> third = scheduler.acquire(demand(0, 2));
        assertThat(bids).extracting(sent -> sent.bid().device()).containsExactly("GPU-1", "GPU-0");

        bids.getFirst().reply().complete(new Reply.Granted(true));
        assertThat(second.join()).isEqualTo(fromHost);
        scheduler.release(demand(0, 1), fromHost, Optional.empty());
        assertThat(third).as("before any advert tells of the change").isCompletedWithValue(fromHost);
        assertThat(bids.getLast().reply()).isCancelled();
    }

    @Test
    void aNodeThatCannotLoadTheSrsGetsWorkOnlyIfThereIsNoOther() {
        Pair failed = offering(0, "a:1", KEY, Advert.Place.FAILED);
        farm(failed, offering(1, "b:1", KEY, Advert.Place.DISK));

        CompletableFuture<Pair> waiting = scheduler.acquire(demand(0, 0));
        assertThat(waiting).isNotDone();

        farm(failed);
        assertThat(waiting).isCompletedWithValue(failed);
    }

    @Test
    void winningNeedsNoPermitAndItsCopiesGoToTwoHostsOrElseTwoNodes() {
        Pair first = offering(0, "a:1", WINNING, Advert.Place.DEVICE);
        Pair sameHost = offering(1, "a:2", WINNING, Advert.Place.DEVICE);
        Pair otherHost = offering(2, "b:1", WINNING, Advert.Place.DEVICE);

        farm(first);
        assertThat(scheduler.acquire(winning(0, 0))).isCompletedWithValue(first);
        assertThat(scheduler.acquire(winning(1, 0))).as("past the permits").isCompletedWithValue(first);
        CompletableFuture<Pair> copy = scheduler.acquire(winning(0, 1));
        assertThat(copy).isNotDone();

        farm(first, sameHost, otherHost);
        assertThat(copy).isCompletedWithValue(otherHost);

        farm(first, sameHost);
        assertThat(scheduler.acquire(winning(1, 1))).isCompletedWithValue(sameHost);
        assertThat(bids).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 8, 12})
    void aLostNodeCostsOneAttemptHoweverManyCardsItHas(int cards) {
        Pair[] dead =
                IntStream.range(0, cards).mapToObj(i -> pair(0, i, 3, KEY)).toArray(Pair[]::new);
        farm(dead);
        Demand demand = demand(0, 0);
        Pair first = scheduler.acquire(demand).resultNow();

        CompletableFuture<Pair> next = scheduler.passOn(demand, first, Reply.Cause.LOST, demand);
        farm(dead);

        assertThat(next).as("while the only adverts are from before the loss").isNotDone();
        assertThat(scheduler.acquire(demand(1, 0))).as("other work").isNotDone();
        Pair back = new Pair(first.nodeId(), 0, first.nodeName(), first.device(), now + 1);
        farm(back);
        assertThat(next).isCompletedWithValue(back);
    }

    @Test
    void aFaultyCardLeavesItsNeighboursInUse() {
        farm(pair(0, 0, 3, KEY), pair(0, 1, 3, KEY));
        Demand demand = demand(0, 0);
        Pair first = scheduler.acquire(demand).resultNow();

        assertThat(scheduler.passOn(demand, first, Reply.Cause.FAULT, demand).resultNow())
                .isNotEqualTo(first);
    }

    private static Demand winning(long job, int copy) {
        return new Demand(0, job, 0, copy, WINNING, Urgency.WINNING, 0, 0, Set.of());
    }

    private static Pair offering(int node, String address, Advert.Key key, Advert.Place place) {
        List<Advert.Offer> offers = List.of(new Advert.Offer(key, place, 1));
        return new Pair(
                new UUID(0, node),
                node,
                address,
                new Advert.Device("GPU-" + node, "card", 1, 1, 0, offers, DeviceState.SERVING, ""),
                0);
    }

    private Pair idleChoice(long home, int contentKey) {
        Demand demand = new Demand(0, 0, 0, 0, KEY, Urgency.ROUTINE, contentKey, home, Set.of());
        Pair pair = scheduler.acquire(demand).resultNow();
        scheduler.release(demand, pair, Optional.empty());
        return pair;
    }

    private void farm(Pair... pairs) {
        scheduler.update(new Roster(List.of(pairs), List.of()));
    }

    private static Demand demand(long sector, int partition) {
        return new Demand(0, sector, partition, 0, KEY, Urgency.ROUTINE, 0, 0, Set.of());
    }

    private static Pair pair(int node, int device, int permits, Advert.Key key) {
        return new Pair(
                new UUID(0, node),
                node,
                "node-" + node,
                new Advert.Device(
                        "GPU-" + device,
                        "card",
                        1,
                        permits,
                        0,
                        List.of(new Advert.Offer(key, Advert.Place.DEVICE, 1)),
                        DeviceState.SERVING,
                        ""),
                0);
    }
}
