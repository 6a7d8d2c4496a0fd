package io.sealgrid.client.routing;

import static org.assertj.core.api.Assertions.assertThat;

import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.cluster.Roster;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.DeviceState;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class OutageWatchTest {
    private static final Advert.Key WINDOW = new Advert.Key("window-32GiB", "official");
    private static final Roster WITHOUT = farm(new Advert.Key("winning-32GiB", "official"));
    private static final Roster WITH = farm(WINDOW);
    private static final Duration PATIENCE = Duration.ofNanos(100);

    private final OutageWatch watch = new OutageWatch();
    private long jobs;

    @Test
    void aCircuitThatWasNeverOfferedIsAMistakeUnlessTheJobAwaitsIt() {
        CompletableFuture<String> patient = submit(true);
        CompletableFuture<String> plain = submit(false);

        watch.review(WITHOUT, 1);
        assertThat(plain.join()).isEqualTo("no node serves window-32GiB: node n serves only winning-32GiB");
        watch.review(WITHOUT, 99);
        assertWaits(patient);
        watch.review(WITHOUT, 100);
        assertThat(patient.join()).isEqualTo(plain.join());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void patienceCountsFromWhenTheCircuitWasLastServed(boolean awaitsUnknownKey) {
        CompletableFuture<String> job = submit(awaitsUnknownKey);

        watch.review(WITH, 500);
        watch.review(WITHOUT, 599);
        assertWaits(job);
        watch.review(WITHOUT, 600);
        assertThat(job.join()).startsWith("no node serves window-32GiB");
    }

    private static void assertWaits(CompletableFuture<String> job) {
        assertThat(job.copy()
                        .completeOnTimeout("waits", 100, TimeUnit.MILLISECONDS)
                        .join())
                .isEqualTo("waits");
    }

    private CompletableFuture<String> submit(boolean awaitsUnknownKey) {
        CompletableFuture<String> failure = new CompletableFuture<>();
        watch.watch(jobs++, new OutageWatch.Watched(WINDOW, 0, PATIENCE, awaitsUnknownKey, failure::complete), failure);
        return failure;
    }

    private static Roster farm(Advert.Key key) {
        List<Advert.Offer> offers = List.of(new Advert.Offer(key, Advert.Place.DEVICE, 1));
        Advert.Device device = new Advert.Device("GPU-0", "card", 1, 1, 0, offers, DeviceState.SERVING, "");
        return new Roster(List.of(new Pair(new UUID(0, 0), 0, "n", device, 0)), List.of());
    }
}
