package io.sealgrid.client.routing;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.DeviceState;
import io.sealgrid.client.messages.Reply;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What one client believes of one pair. The node has the last word. The {@link Scheduler}'s lock guards it. */
final class DeviceLoad {
    /** A place in the line of a pair, taken for a partition that is due then. */
    record Bid(CompletableFuture<Reply> reply, long dueNanos) {}

    Pair pair;

    /** The sector of each of this client's partitions there. */
    final Multiset<Long> sectors = HashMultiset.create();

    final Map<Advert.Key, Bid> bids = new HashMap<>();

    /** Others use it too, so work goes there only after a bid has won. */
    boolean contended;

    /** Whether the winning bid's permit is still to be used. */
    boolean granted;

    private Advert.@Nullable Key wonKey;
    private long wonNanos;
    private long refusedNanos;

    DeviceLoad(Pair pair) {
        this.pair = pair;
        refusedNanos = pair.askedNanos() - 1;
    }

    /** Only an advert from after the refusal opens the device again. */
    void refused(long nowNanos) {
        refusedNanos = nowNanos;
    }

    /** The device has that key loaded, whatever an older advert says. */
    void won(Advert.Key key, boolean spare, long nowNanos) {
        wonKey = key;
        wonNanos = nowNanos;
        contended = !spare;
        granted = true;
    }

    boolean serves(Advert.Key key) {
        return pair.device().state() == DeviceState.SERVING
                && pair.askedNanos() - refusedNanos > 0
                && pair.device().placeOf(key).isPresent();
    }

    /** For a key that the device {@link #serves}. */
    Advert.Place placeOf(Advert.Key key) {
        Advert.Place advertised = pair.device().placeOf(key).orElseThrow();
        if (wonKey == null || pair.askedNanos() - wonNanos > 0) {
            return advertised;
        }
        if (key.equals(wonKey)) {
            return Advert.Place.DEVICE;
        }
        return advertised == Advert.Place.DEVICE ? Advert.Place.HOST : advertised;
    }

    boolean hasRoomFor(Demand demand) {
        return demand.isExpress()
                || switch (placeOf(demand.key())) {
                    case DEVICE -> contended ? granted : load() < 1;
                    case HOST, DISK -> false;
                    // The node will refuse the work and say why, which is better than a wait without end.
                    case FAILED -> load() < 1;
                };
    }

    double load() {
        return (double) sectors.size() / pair.device().permits();
    }
}
