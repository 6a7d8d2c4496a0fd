package io.sealgrid.node.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import io.sealgrid.kernels.Device;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.kernels.Prover;
import io.sealgrid.kernels.selftest.CheckResult;
import io.sealgrid.kernels.selftest.SelfTest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one thread that starts, stops and tests a device, to bring it to the state that its {@link Station} asks for. */
final class Keeper {
    private static final Logger LOG = LoggerFactory.getLogger(Keeper.class);
    private static final Duration FIRST_REST = Duration.ofSeconds(1);
    private static final Duration LONGEST_REST = Duration.ofMinutes(5);

    /** Testing a device and loading its SRS may take longer than any partition. */
    private static final Duration LEAST_START_TIME = Duration.ofMinutes(5);

    /** After so many good proofs, a device's earlier faults no longer lengthen its rest. */
    private static final int PROOFS_TO_FORGIVE = 10;

    private final Device device;
    private final Station station;
    private final Supplier<Prover> starter;
    private final Duration timeout;
    private final Consumer<DeviceException> needsRestart;
    private final ScheduledExecutorService thread;
    private Duration rest = FIRST_REST;
    private long provedAtLastFault;

    /** Only a new process helps a device that is passed to {@code needsRestart}. */
    Keeper(
            Device device,
            Station station,
            Supplier<Prover> starter,
            Duration timeout,
            Consumer<DeviceException> needsRestart) {
        this.device = device;
        this.station = station;
        this.starter = starter;
        this.timeout = timeout;
        this.needsRestart = needsRestart;
        thread = Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().daemon().name("sealgrid-keeper-" + id()).factory());
    }

    Station station() {
        return station;
    }

    /** Starts the first prover, on the caller's thread. */
    void open() {
        station.install(starter.get());
    }

    /** Quarantines a device that has never served. */
    void failToOpen(String reason) {
        station.quarantineIdle(reason);
        LOG.error("device {} is quarantined: {}", id(), reason);
        thread.execute(this::restAndRecover);
    }

    /** Call it several times a second. A hung device leaves its node's heartbeats healthy, so nothing else would notice. */
    void watch() {
        station.overdue(timeout)
                .ifPresent(oldest -> fail(
                        oldest,
                        new DeviceException("it finished nothing for %s s".formatted(timeout.toMillis() / 1e3))));
    }

    /** Takes the device out of service, to be tested after a rest. */
    void fail(Station.Admission culprit, DeviceException failure) {
        if (station.quarantine(culprit, "failed: " + failure.getMessage())) {
            LOG.error("device {} is quarantined: {}", id(), failure.getMessage(), failure.getCause());
            if (!failure.needsRestart() && !thread.isShutdown()) {
                thread.execute(this::restAndRecover);
            }
        }
        if (failure.needsRestart()) {
            needsRestart.accept(
                    new DeviceException("device %s needs a new process: %s".formatted(id(), failure.getMessage())));
        }
    }

    /** The gate changes at once. The reply comes when the device has followed. */
    CompletableFuture<Reply> obey(Request.Action action) {
        station.order(action);
        LOG.info("device {} is told to {}", id(), action.name().toLowerCase(Locale.ROOT));
        return CompletableFuture.supplyAsync(this::follow, thread);
    }

    /** Stops the prover. The caller then closes the device. */
    void close() {
        thread.shutdownNow();
        Uninterruptibles.awaitTerminationUninterruptibly(thread);
        stop();
    }

    private Reply follow() {
        try {
            station.awaitDrained();
            if (station.order() == Request.Action.PAUSE) {
                stop();
            } else if (station.order() == Request.Action.RESUME && !station.hasProver()) {
                within(Comparators.max(timeout, LEAST_START_TIME), "start", this::start);
            }
            LOG.info("device {} is {}", id(), station.advert().state());
            return new Reply.Done();
        } catch (InterruptedException closing) {
            return Reply.unavailable("is stopping");
        } catch (RuntimeException failure) {
            return new Reply.Refused(Reply.Cause.FAULT, "failed: " + failure.getMessage());
        }
    }

    private void restAndRecover() {
        stop();
        long proved = station.counted(Station.Outcome.PROVED);
        if (proved - provedAtLastFault >= PROOFS_TO_FORGIVE) {
            rest = FIRST_REST;
        }
        provedAtLastFault = proved;
        var _ = thread.schedule(this::recover, rest.toMillis(), MILLISECONDS);
        rest = Comparators.min(rest.multipliedBy(2), LONGEST_REST);
    }

    private void recover() {
        if (!station.isQuarantined() || station.hasProver()) {
            return;
        }
        if (station.order() != Request.Action.RESUME) {
            var _ = thread.schedule(this::recover, rest.toMillis(), MILLISECONDS);
        } else if (follow() instanceof Reply.Refused refused) {
            LOG.warn("device {} stays in quarantine: it {}", id(), refused.reason());
            restAndRecover();
        }
    }

    private void start() {
        if (station.isQuarantined()) {
            List<CheckResult> results = new ArrayList<>();
            SelfTest.run(device, SelfTest.Size.SMALL, results::add);
            results.stream().filter(result -> !result.passed()).findFirst().ifPresent(failed -> {
                throw new DeviceException("self-test, %s: %s".formatted(failed.name(), failed.detail()));
            });
        }
        station.install(starter.get());
    }

    private void stop() {
        try {
            within(timeout, "stop", () -> station.uninstall().ifPresent(Prover::close));
        } catch (RuntimeException failure) {
            LOG.warn(
                    "device {} did not stop cleanly: {}",
                    id(),
                    Throwables.getRootCause(failure).toString());
        }
    }

    /** A call into a hung driver cannot be interrupted, so the process must go. */
    private void within(Duration limit, String verb, Runnable step) {
        CompletableFuture<Duration> alarm =
                new CompletableFuture<Duration>().completeOnTimeout(limit, limit.toMillis(), MILLISECONDS);
        var _ = alarm.thenRun(() -> needsRestart.accept(
                new DeviceException("device %s needs a new process: it does not %s".formatted(id(), verb))));
        try {
            step.run();
        } catch (DeviceException failure) {
            if (failure.needsRestart()) {
                needsRestart.accept(failure);
            }
            throw failure;
        } finally {
            alarm.cancel(false);
        }
    }

    private String id() {
        return station.info().id();
    }
}
