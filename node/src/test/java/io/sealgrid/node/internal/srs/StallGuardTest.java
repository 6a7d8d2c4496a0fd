package io.sealgrid.node.internal.srs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.proofs.params.Progress;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StallGuardTest {
    private final CountDownLatch mountBack = new CountDownLatch(1);
    private final CompletableFuture<String> discarded = new CompletableFuture<>();

    @Test
    void aReadThatHangsIsGivenUpAndNotRepeatedUntilItEnds() {
        StallGuard guard = new StallGuard(Duration.ofMillis(500));

        assertThatThrownBy(() -> run(guard, "a", this::hang))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageStartingWith("reading a has made no progress for 0.5 s");
        assertThatThrownBy(() -> run(guard, "a", _ -> "key"))
                .hasMessageStartingWith("an earlier read of a still hangs");
        assertThatThrownBy(() -> guard.run("a", () -> "key"))
                .hasMessageStartingWith("an earlier read of a still hangs");
        assertThat(run(guard, "b", _ -> "key")).isEqualTo("key");

        mountBack.countDown();
        assertThat(discarded.join()).isEqualTo("late key");
        while (catchThrowable(() -> run(guard, "a", _ -> "key")) != null) {
            Thread.onSpinWait();
        }
    }

    @Test
    void aSlowReadGoesOnWhileItMakesProgress() {
        assertThat(run(new StallGuard(Duration.ofSeconds(1)), "a", progress -> {
                    for (int i = 0; i < 100; i++) {
                        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(15));
                        progress.update("loading", i, 100);
                    }
                    return "key";
                }))
                .isEqualTo("key");
    }

    @Test
    void aSignalEndsTheWaitForAReadThatHangs() {
        Thread.currentThread().interrupt();

        assertThatThrownBy(() -> run(new StallGuard(Duration.ofDays(1)), "a", this::hang))
                .isInstanceOf(CancellationException.class);

        assertThat(Thread.interrupted()).isTrue();
        mountBack.countDown();
        assertThat(discarded.join()).isEqualTo("late key");
    }

    private String hang(Progress progress) {
        progress.update("loading", 0, 1);
        Uninterruptibles.awaitUninterruptibly(mountBack);
        return "late key";
    }

    private String run(StallGuard guard, String what, Function<Progress, String> read) {
        return guard.run(what, read, Progress.NONE, discarded::complete);
    }
}
