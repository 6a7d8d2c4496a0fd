package io.sealgrid.node.internal.device;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import io.sealgrid.kernels.DeviceException;
import io.sealgrid.node.internal.srs.SrsStore;
import io.sealgrid.proofs.circuits.CircuitId;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one thread that starts, stops and tests a device, to bring it to the state that its {@link DeviceGate} asks for. */
public final class DeviceSupervisor {
    private static final Logger LOG = LoggerFactory.getLogger(DeviceSupervisor.class);
    private static final Duration FIRST_REST = Duration.ofSeconds(1);
    private static final Duration LONGEST_REST = Duration.ofMinutes(5);

    /** After so many good proofs, a device's earlier faults no longer lengthen its rest. */
    private static final int PROOFS_TO_FORGIVE = 10;

    /**
     * How long a device may take before it counts as hung.
     *
     * @param work to finish some partition, or to stop a prover
     * @param start to test itself and start its provers
     */
    public record Timeouts(Duration work, Duration start) {}

    /** Hears of the faults that only a new process clears. */
    public interface FatalFaults {
        /** The device failed as it started or stopped. It had no work, and has let go of its keys, so the others can go on. */
        void lost(String device, String reason);

        /** It failed at work, or hangs. */
        void restart(String device, String reason);
    }

    private final DeviceGate gate;
    private final ProverLauncher launcher;
    private final Timeouts timeouts;
    private final FatalFaults fatal;
    private final ScheduledExecutorService thread;

    /** The circuits to which the device has been told to change, and has not yet. */
    private final Multiset<CircuitId> incoming = ConcurrentHashMultiset.create();

    /** Whether it stays in quarantine until an operator resumes it. */
    private volatile boolean leftOut;

    private Duration rest = FIRST_REST;
    private long provedAtLastFault;

    public DeviceSupervisor(DeviceGate gate, ProverLauncher launcher, Timeouts timeouts, FatalFaults fatal) {
        this.gate = gate;
        this.launcher = launcher;
        this.timeouts = timeouts;
        this.fatal = fatal;
        thread = Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().daemon().name("sealgrid-device-" + id()).factory());
    }

    public DeviceGate gate() {
        return gate;
    }

    public DerivedKeyTrials trials() {
        return launcher.trials();
    }

    /** Starts the first provers. If that fails, the caller quarantines the device or gives up. */
    public CompletableFuture<Void> open() {
        return CompletableFuture.runAsync(() -> within(timeouts.start(), "start", launcher::open), thread);
    }

    /** Quarantines the device, and does not test it until an operator resumes it. */
    public void leaveOut(String reason) {
        leftOut = true;
        failIdle(reason);
    }

    public boolean isLeftOut() {
        return leftOut;
    }

    /** Quarantines the device for a fault that no partition caused. */
    public void failIdle(String reason) {
        if (gate.quarantine(reason)) {
            LOG.error("device {} is quarantined: {}", id(), reason);
            if (!thread.isShutdown()) {
                thread.execute(this::restAndRecover);
            }
        }
    }

    /** Call it several times a second. A hung device leaves its node's heartbeats healthy, so nothing else would notice. */
    public void watch() {
        gate.overdue(timeouts.work())
                .ifPresent(oldest -> fail(
                        oldest,
                        new DeviceException("it finished nothing for %s s"
                                .formatted(timeouts.work().toMillis() / 1e3))));
    }

    /** Takes the device out of service, to be tested after a rest. */
    public void fail(Admission culprit, DeviceException failure) {
        if (gate.quarantine(culprit, "failed: " + failure.getMessage())) {
            LOG.error("device {} is quarantined: {}", id(), failure.getMessage(), failure.getCause());
            if (!failure.needsRestart() && !thread.isShutdown()) {
                thread.execute(this::restAndRecover);
            }
        }
        if (failure.needsRestart() && !leftOut) {
            fatal.restart(id(), String.valueOf(failure.getMessage()));
        }
    }

    /** The gate changes at once. The reply comes when the device has followed. */
    public CompletableFuture<Reply> obey(Request.Action action) {
        gate.order(action);
        LOG.info("device {} is told to {}", id(), action.name().toLowerCase(Locale.ROOT));
        return CompletableFuture.supplyAsync(this::follow, thread);
    }

    /** The same for a loan, or for its end if that is empty. */
    CompletableFuture<Reply> lend(Optional<String> loan) {
        gate.lend(loan);
        loan.ifPresent(words -> LOG.info("device {} is to be {}", id(), words));
        return CompletableFuture.supplyAsync(loan.isPresent() ? this::follow : this::takeBack, thread);
    }

    /** Finishes what the main prover has, and starts one for another circuit. Its load has already cost so much time. */
    void changeTo(SrsStore.Lease lease, Duration spent) {
        incoming.add(lease.circuit());
        thread.execute(() -> {
            try {
                change(lease, spent);
            } finally {
                incoming.remove(lease.circuit());
            }
        });
    }

    /** Finishes what the main prover has and stops it, if it has that circuit. */
    void giveUp(CircuitId circuit) {
        thread.execute(() -> {
            if (gate.holds(circuit)) {
                vacate();
            }
        });
    }

    boolean isChanging() {
        return !incoming.isEmpty();
    }

    boolean isChangingTo(CircuitId circuit) {
        return incoming.contains(circuit);
    }

    /** Stops the provers. The caller then closes the device. */
    public void close() {
        thread.shutdownNow();
        Uninterruptibles.awaitTerminationUninterruptibly(thread);
        stop();
    }

    private Reply follow() {
        try {
            gate.awaitDrained();
            if (gate.order() == Request.Action.PAUSE) {
                stop();
            } else if (gate.order() == Request.Action.RESUME && !gate.isStarted()) {
                within(timeouts.start(), "start", launcher::start);
                leftOut = false;
            }
            LOG.info("device {} is {}", id(), gate.report().state());
            return new Reply.Done();
        } catch (InterruptedException closing) {
            return Reply.unavailable("is stopping");
        } catch (RuntimeException failure) {
            return new Reply.Refused(Reply.Cause.FAULT, "failed: " + failure.getMessage());
        }
    }

    /** No operator waits to hear that the borrower has left the card full, so the quarantine does the retrying. */
    private Reply takeBack() {
        if (!gate.isQuarantined() && follow() instanceof Reply.Refused refused) {
            failIdle("after a loan it " + refused.reason());
        }
        return new Reply.Done();
    }

    private void restAndRecover() {
        stop();
        long proved = gate.report().counted(Outcome.PROVED);
        if (proved - provedAtLastFault >= PROOFS_TO_FORGIVE) {
            rest = FIRST_REST;
        }
        provedAtLastFault = proved;
        var _ = thread.schedule(this::recover, rest.toMillis(), MILLISECONDS);
        rest = Comparators.min(rest.multipliedBy(2), LONGEST_REST);
    }

    private void recover() {
        if (leftOut || !gate.isQuarantined() || gate.isStarted()) {
            return;
        }
        if (gate.order() != Request.Action.RESUME) {
            var _ = thread.schedule(this::recover, rest.toMillis(), MILLISECONDS);
        } else if (follow() instanceof Reply.Refused refused) {
            LOG.warn("device {} stays in quarantine: it {}", id(), refused.reason());
            restAndRecover();
        }
    }

    private void change(SrsStore.Lease lease, Duration spent) {
        CircuitId circuit = lease.circuit();
        // Asked again, since another circuit's time slice may have begun after the scheduler looked.
        boolean needed = gate.wishes().stream().anyMatch(wish -> wish.circuit().equals(circuit));
        Duration stopping = needed ? vacate() : Duration.ZERO;
        // More urgent work may have come while the device finished. The scheduler then gives it that.
        if (!needed || gate.isWantedBefore(circuit) || !gate.isServing() || thread.isShutdown()) {
            lease.close();
            return;
        }
        long start = System.nanoTime();
        try {
            within(timeouts.start(), "start", () -> {
                RunningProver prover = launcher.startMain(lease);
                Duration cost = stopping.plusNanos(System.nanoTime() - start);
                gate.occupy(prover, spent.plus(cost));
                LOG.info("device {} changed to {} in {} ms", id(), circuit, cost.toMillis());
            });
        } catch (SuspectKeyException suspect) {
            LOG.info("device {} waits for the official key of {}", id(), circuit);
        } catch (RuntimeException failure) {
            gate.failedToLoad(circuit, String.valueOf(failure.getMessage()));
            failIdle("cannot start %s: %s".formatted(circuit, failure.getMessage()));
        }
    }

    /** Returns the time that it took to stop the prover, once that had no more work. */
    private Duration vacate() {
        try {
            Optional<RunningProver> prover = gate.vacate();
            long start = System.nanoTime();
            within(timeouts.work(), "stop", () -> prover.ifPresent(RunningProver::close));
            return Duration.ofNanos(System.nanoTime() - start);
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException failure) {
            failIdle("did not stop cleanly: " + failure.getMessage());
        }
        return Duration.ZERO;
    }

    private void stop() {
        try {
            within(timeouts.work(), "stop", launcher::stop);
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
        var _ = alarm.thenRun(() -> fatal.restart(id(), "it does not " + verb));
        try {
            step.run();
        } catch (DeviceException failure) {
            if (failure.needsRestart() && !leftOut) {
                leftOut = true;
                fatal.lost(id(), String.valueOf(failure.getMessage()));
            }
            throw failure;
        } finally {
            alarm.cancel(false);
        }
    }

    String id() {
        return gate.info().id();
    }
}
