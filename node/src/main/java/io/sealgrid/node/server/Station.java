package io.sealgrid.node.server;

import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.DeviceState;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import io.sealgrid.kernels.DeviceInfo;
import io.sealgrid.kernels.MemoryUse;
import io.sealgrid.kernels.Prover;
import io.sealgrid.proofs.Quoting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The gate to one device: its state, and the partitions that it has admitted. No method blocks on the device; a
 * {@link Keeper} does the slow things. Thread-safe.
 */
final class Station {
    /** How an admitted partition ended. */
    enum Outcome {
        PROVED,
        FAILED,
        BAD_INPUT,
        REUSED,
        DROPPED
    }

    /** An admitted partition. Completing its reply from outside makes its thread give up. */
    record Admission(DeviceSnapshot.Running what, Prover prover, CompletableFuture<Reply> reply) {}

    private final DeviceInfo info;
    private final List<Advert.Key> keys;
    private final Permits permits = new Permits(System::nanoTime);
    private final List<Admission> admitted = new ArrayList<>();
    private final Map<Outcome, Long> counts = new EnumMap<>(Outcome.class);
    private Request.Action order = Request.Action.RESUME;
    private @Nullable Prover prover;
    private @Nullable String fault;
    private int depth;
    private long progressNanos;

    Station(DeviceInfo info, List<Advert.Key> keys) {
        this.info = info;
        this.keys = keys;
    }

    DeviceInfo info() {
        return info;
    }

    /** Takes a permit, or else completes the reply with a refusal. */
    synchronized Optional<Admission> admit(UUID client, Request.Prove request, CompletableFuture<Reply> reply) {
        if (prover == null || state() != DeviceState.SERVING) {
            reply.complete(closed());
            return Optional.empty();
        }
        if (!permits.tryAcquire(client)) {
            reply.complete(new Reply.Refused(Reply.Cause.BUSY, "is busy"));
            return Optional.empty();
        }
        long now = System.nanoTime();
        if (admitted.isEmpty()) {
            progressNanos = now;
        }
        String job = Quoting.printable(request.job());
        admitted.add(new Admission(
                new DeviceSnapshot.Running(job, request.partition(), request.circuit(), now), prover, reply));
        return Optional.of(admitted.getLast());
    }

    /** Gives the permit back. Call it before replying, so that the client's next partition finds it free. */
    synchronized void leave(Admission admission) {
        if (admitted.remove(admission)) {
            permits.release();
            notifyAll();
        }
    }

    synchronized void count(Outcome outcome) {
        counts.merge(outcome, 1L, Long::sum);
        if (outcome == Outcome.PROVED || outcome == Outcome.BAD_INPUT) {
            progressNanos = System.nanoTime();
        }
    }

    synchronized long counted(Outcome outcome) {
        return counts.getOrDefault(outcome, 0L);
    }

    synchronized CompletableFuture<Reply> bid(UUID client, Duration seniority) {
        return state() == DeviceState.SERVING
                ? permits.bid(client, seniority)
                : CompletableFuture.completedFuture(closed());
    }

    /** Lets reservations lapse, and returns the oldest partition if the device has finished nothing for too long. */
    synchronized Optional<Admission> overdue(Duration limit) {
        permits.grant();
        boolean late = Duration.ofNanos(System.nanoTime() - progressNanos).compareTo(limit) > 0;
        return late ? admitted.stream().findFirst() : Optional.empty();
    }

    /**
     * Closes the gate and hands all work on. One fault usually fails every partition on the device, so only the first to
     * report it is blamed.
     *
     * @return whether this is news
     */
    synchronized boolean quarantine(Admission culprit, String reason) {
        boolean news = fault == null && culprit.prover().equals(prover);
        if (news) {
            fault = reason;
            count(Outcome.FAILED);
            culprit.reply().complete(new Reply.Refused(Reply.Cause.FAULT, reason));
            admitted.forEach(other -> other.reply().complete(closed()));
            permits.refuseBids(closed());
        }
        culprit.reply().complete(closed());
        return news;
    }

    /** For a device that has no prover, and so no work to hand on. */
    synchronized void quarantineIdle(String reason) {
        fault = reason;
    }

    synchronized boolean isQuarantined() {
        return fault != null;
    }

    synchronized void order(Request.Action action) {
        // Draining a paused device must not count as wanting its memory back.
        if (action != Request.Action.DRAIN || order != Request.Action.PAUSE) {
            order = action;
        }
        if (action != Request.Action.RESUME) {
            permits.refuseBids(closed());
        }
        notifyAll();
    }

    synchronized Request.Action order() {
        return order;
    }

    /** Returns once no partition is left, or the device is to serve again. */
    synchronized void awaitDrained() throws InterruptedException {
        while (!admitted.isEmpty() && order != Request.Action.RESUME) {
            wait();
        }
    }

    /** Ends any quarantine. */
    synchronized void install(Prover started) {
        prover = started;
        depth = started.depth();
        permits.fit(depth);
        fault = null;
    }

    synchronized boolean hasProver() {
        return prover != null;
    }

    /** Passes the prover to the caller, who closes it. */
    synchronized Optional<Prover> uninstall() {
        Optional<Prover> installed = Optional.ofNullable(prover);
        prover = null;
        return installed;
    }

    synchronized Advert.Device advert() {
        return new Advert.Device(
                info.id(), info.name(), info.memoryBytes(), permits.capacity(), keys, state(), reason());
    }

    synchronized DeviceSnapshot snapshot() {
        return new DeviceSnapshot(
                info,
                state(),
                reason(),
                depth,
                prover == null ? new MemoryUse(0, 0, 0) : prover.memory(),
                keys.stream().map(Advert.Key::circuit).toList(),
                admitted.stream().map(Admission::what).toList(),
                permits.waitingClients(),
                new DeviceSnapshot.Counts(
                        counted(Outcome.PROVED),
                        counted(Outcome.FAILED),
                        counted(Outcome.BAD_INPUT),
                        counted(Outcome.REUSED)));
    }

    private DeviceState state() {
        if (fault != null) {
            return DeviceState.QUARANTINED;
        }
        if (prover == null) {
            return DeviceState.PAUSED;
        }
        if (order == Request.Action.RESUME) {
            return DeviceState.SERVING;
        }
        return admitted.isEmpty() ? DeviceState.DRAINED : DeviceState.DRAINING;
    }

    private String reason() {
        return fault == null ? "" : fault;
    }

    private Reply closed() {
        return Reply.unavailable("is " + state());
    }
}
