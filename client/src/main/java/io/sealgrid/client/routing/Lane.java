package io.sealgrid.client.routing;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.messages.DeviceState;
import io.sealgrid.client.messages.Reply;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What one client believes of one pair. The node has the last word. The {@link Scheduler}'s lock guards it. */
final class Lane {
    /** A place in the line of a busy pair, taken for a partition that is due then. */
    record Bid(CompletableFuture<Reply> reply, long dueNanos) {}

    Pair pair;

    /** The sector of each of this client's partitions there. */
    final Multiset<Long> sectors = HashMultiset.create();

    /** Others use it too, so work goes there only after a bid has won. */
    boolean contended;

    boolean granted;

    @Nullable
    Bid bid;

    private long refusedNanos;

    Lane(Pair pair) {
        this.pair = pair;
        refusedNanos = pair.askedNanos() - 1;
    }

    /** Only an advert from after the refusal opens the lane again. */
    void refused(long nowNanos) {
        refusedNanos = nowNanos;
    }

    boolean isOpen() {
        return pair.device().state() == DeviceState.SERVING && pair.askedNanos() - refusedNanos > 0;
    }

    boolean hasRoom() {
        return isOpen() && (contended ? granted : load() < 1);
    }

    double load() {
        return (double) sectors.size() / pair.device().permits();
    }
}
