package io.sealgrid.client.routing;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.sealgrid.client.cluster.Roster;
import io.sealgrid.client.messages.Advert;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs the outages that keep jobs waiting, and fails the jobs that have waited enough. Only one thread may call {@link #review}. */
final class OutageWatch {
    private static final Logger LOG = LoggerFactory.getLogger(OutageWatch.class);

    /**
     * A job under way.
     *
     * @param patience how long it waits while no device serves its key
     * @param awaitsUnknownKey whether it also waits for a key that no node has ever offered, which is else a mistake
     * @param fail is told why no device serves the key
     */
    record Watched(
            Advert.Key key, long sinceNanos, Duration patience, boolean awaitsUnknownKey, Consumer<String> fail) {}

    private final Map<Long, Watched> jobs = new ConcurrentHashMap<>();
    private final Set<Advert.Key> everOffered = new HashSet<>();
    private final Map<Advert.Key, Long> lastServed = new HashMap<>();

    /** What has been logged of each outage that goes on. */
    private final SetMultimap<Advert.Key, String> outages = HashMultimap.create();

    private final Set<String> otherKeys = new HashSet<>();

    void watch(long number, Watched job, CompletableFuture<?> outcome) {
        jobs.put(number, job);
        var _ = outcome.whenComplete((_, _) -> jobs.remove(number));
    }

    /** The time is that at which the roster's poll began. */
    void review(Roster roster, long nowNanos) {
        roster.pairs().forEach(pair -> everOffered.addAll(pair.device().keys()));
        Set<Advert.Key> served = everOffered.stream()
                .filter(key -> !roster.serving(key).isEmpty())
                .collect(toSet());
        for (Advert.Key key : served) {
            lastServed.put(key, nowNanos);
            if (!outages.removeAll(key).isEmpty()) {
                LOG.info("the outage of {} is over", key.circuit());
            }
        }
        // A job that came during the poll may be for a node that the poll missed.
        jobs.values().stream()
                .filter(job -> job.sinceNanos() - nowNanos < 0)
                .collect(groupingBy(Watched::key))
                .forEach((key, waiting) -> {
                    if (served.contains(key)) {
                        roster.withAnotherKey(key).forEach(why -> warnOnce(otherKeys, why + ", so it is left out"));
                    } else {
                        waiting.forEach(job -> reviewUnserved(job, roster, nowNanos));
                    }
                });
    }

    private void reviewUnserved(Watched job, Roster roster, long nowNanos) {
        String why = roster.whyNoneServes(job.key());
        if (isHopeless(job, roster, nowNanos)) {
            // The application's callbacks run in that call, and must not hold up the polling.
            Thread.startVirtualThread(() -> job.fail().accept(why));
        } else {
            warnOnce(outages.get(job.key()), "outage: " + why + "; waiting");
        }
    }

    private boolean isHopeless(Watched job, Roster roster, long nowNanos) {
        boolean allAnswered = !roster.pairs().isEmpty() && roster.absences().isEmpty();
        if (allAnswered && !everOffered.contains(job.key()) && !job.awaitsUnknownKey()) {
            return true;
        }
        long since = Math.max(job.sinceNanos(), lastServed.getOrDefault(job.key(), job.sinceNanos()));
        return Duration.ofNanos(nowNanos - since).compareTo(job.patience()) >= 0;
    }

    private static void warnOnce(Set<String> told, String warning) {
        if (told.size() > 1_000) {
            told.clear();
        }
        if (told.add(warning)) {
            LOG.warn("{}", warning);
        }
    }
}
