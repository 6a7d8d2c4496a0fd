package io.sealgrid.node.testing;

import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.node.testing.ForgingDevice.Partition;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/**
 * Makes a simulated device take a fixed time for each partition, one at a time. It keeps to its own timetable, so the
 * time that forging takes on a busy host delays a reply but does not slow the device.
 */
public final class Pace implements Consumer<Partition> {
    private final Executor thread =
            Executors.newSingleThreadExecutor(Thread.ofVirtual().factory());
    private final long nanos;
    private final Consumer<Partition> finish;
    private long freeAt = System.nanoTime();

    public Pace(Duration time, Consumer<Partition> finish) {
        this.nanos = time.toNanos();
        this.finish = finish;
    }

    @Override
    public void accept(Partition partition) {
        long arrived = System.nanoTime();
        thread.execute(() -> {
            if (!partition.result().isDone()) {
                freeAt = Math.max(freeAt, arrived) + nanos;
                Uninterruptibles.sleepUninterruptibly(Duration.ofNanos(freeAt - System.nanoTime()));
                finish.accept(partition);
            }
        });
    }
}
