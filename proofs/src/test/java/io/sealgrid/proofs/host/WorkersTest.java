package io.sealgrid.proofs.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class WorkersTest {
    private final Workers workers = new Workers(3);

    @Test
    void visitsEachIndexOnce() {
        AtomicIntegerArray visits = new AtomicIntegerArray(1001);
        workers.forRanges(
                1001, 10, (from, to) -> LongStream.range(from, to).forEach(i -> visits.incrementAndGet((int) i)));
        assertThat(IntStream.range(0, 1001).map(visits::get)).containsOnly(1);
    }

    @Test
    void aFailureIsThrownOnlyAfterTheOtherThreadsHaveFinished() {
        Thread caller = Thread.currentThread();
        CountDownLatch started = new CountDownLatch(3);
        AtomicInteger finished = new AtomicInteger();
        assertThatThrownBy(() -> workers.forRanges(3, 1, (_, _) -> {
                    started.countDown();
                    Uninterruptibles.awaitUninterruptibly(started);
                    if (Thread.currentThread().equals(caller)) {
                        throw new IllegalStateException("broken");
                    }
                    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
                    finished.incrementAndGet();
                }))
                .hasMessage("broken");
        assertThat(finished).hasValue(2);
    }

    @Test
    void anInterruptEndsTheLoop() {
        Thread caller = Thread.currentThread();
        assertThatThrownBy(() -> workers.forRanges(Long.MAX_VALUE, 1, (_, _) -> caller.interrupt()))
                .isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
    }
}
