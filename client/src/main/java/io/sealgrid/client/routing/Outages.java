package io.sealgrid.client.routing;

import io.sealgrid.client.cluster.Roster;
import io.sealgrid.client.messages.Advert;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Decides when to stop waiting for a pair that serves a key. Not thread-safe. */
final class Outages {
    private final Duration patience;
    private final Set<Advert.Key> everHeld = new HashSet<>();
    private final Map<Advert.Key, Long> lastServed = new HashMap<>();

    Outages(Duration patience) {
        this.patience = patience;
    }

    void observe(Roster roster, long nowNanos) {
        roster.pairs().forEach(pair -> everHeld.addAll(pair.device().keys()));
        everHeld.stream().filter(key -> !roster.serving(key).isEmpty()).forEach(key -> lastServed.put(key, nowNanos));
    }

    /**
     * Whether work that came at the given time should fail. It does at once if every node has answered and none has ever
     * had the key, since that is a mistake and not an outage.
     */
    boolean isHopeless(Roster roster, Advert.Key key, long submittedNanos, long nowNanos) {
        if (!roster.serving(key).isEmpty()) {
            return false;
        }
        if (!everHeld.contains(key)
                && !roster.pairs().isEmpty()
                && roster.absences().isEmpty()) {
            return true;
        }
        long since = Math.max(submittedNanos, lastServed.getOrDefault(key, submittedNanos));
        return Duration.ofNanos(nowNanos - since).compareTo(patience) >= 0;
    }
}
