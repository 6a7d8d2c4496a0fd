package io.sealgrid.node.server;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.DeviceState;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import io.sealgrid.client.messages.Urgency;
import io.sealgrid.kernels.DeviceInfo;
import io.sealgrid.kernels.MemoryUse;
import io.sealgrid.proofs.Quoting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The gate to one device: its state, and the partitions that it has admitted. The device has up to two provers. The express
 * one is for Winning PoSt, which so never queues behind other work. The main one has one other circuit at a time. No method
 * blocks on the device; a {@link Keeper} does the slow things. Thread-safe.
 */
final class Station {
    /** Far more than one miner can win at once; only a bound on memory. */
    private static final int EXPRESS_LIMIT = 64;

    /** How an admitted partition ended. */
    enum Outcome {
        PROVED,
        FAILED,
        BAD_INPUT,
        REUSED,
        DROPPED
    }

    /** An admitted partition. Completing its reply from outside makes its thread give up. */
    record Admission(DeviceSnapshot.Running what, Bay bay, CompletableFuture<Reply> reply) {}

    private final DeviceInfo info;
    private final Shelf shelf;
    private final Permits permits = new Permits(System::nanoTime);
    private final Setbacks setbacks = new Setbacks();
    private final List<Admission> admitted = new ArrayList<>();
    private final Map<Outcome, Long> counts = new EnumMap<>(Outcome.class);
    private Request.Action order = Request.Action.RESUME;
    private boolean started;
    private @Nullable Bay express;
    private @Nullable Bay main;
    private @Nullable Turn turn;
    private @Nullable String fault;
    private int depth;

    Station(DeviceInfo info, Shelf shelf) {
        this.info = info;
        this.shelf = shelf;
    }

    DeviceInfo info() {
        return info;
    }

    /** Takes a permit, or else completes the reply with a refusal. */
    synchronized Optional<Admission> admit(UUID client, Request.Prove request, CompletableFuture<Reply> reply) {
        Optional<Reply> refusal = takePermit(client, request.circuit());
        if (refusal.isPresent()) {
            reply.complete(refusal.get());
            return Optional.empty();
        }
        long now = System.nanoTime();
        Bay bay = requireNonNull(isExpress(request.circuit()) ? express : main);
        if (admittedTo(bay) == 0) {
            bay.progressNanos = now;
        }
        if (turn != null && bay.equals(main)) {
            turn.admitted(now - MILLISECONDS.toNanos(request.seniorityMillis()));
        }
        String job = Quoting.printable(request.job());
        admitted.add(new Admission(
                new DeviceSnapshot.Running(job, request.partition(), request.circuit(), now), bay, reply));
        return Optional.of(admitted.getLast());
    }

    /** Gives the permit back. Call it before replying, so that the client's next partition finds it free. */
    synchronized void leave(Admission admission) {
        if (admitted.remove(admission)) {
            if (!isExpress(admission.what().circuit())) {
                permits.release();
            }
            if (turn != null && admission.bay().equals(main)) {
                turn.finished(System.nanoTime());
            }
            notifyAll();
        }
    }

    synchronized void count(Admission admission, Outcome outcome) {
        counts.merge(outcome, 1L, Long::sum);
        if (outcome == Outcome.PROVED || outcome == Outcome.BAD_INPUT) {
            admission.bay().progressNanos = System.nanoTime();
        }
    }

    synchronized long counted(Outcome outcome) {
        return counts.getOrDefault(outcome, 0L);
    }

    synchronized CompletableFuture<Reply> bid(UUID client, String circuit, Duration seniority) {
        if (state() != DeviceState.SERVING) {
            return completedFuture(closed());
        }
        if (isExpress(circuit)) {
            return completedFuture(new Reply.Granted(true));
        }
        return setbacks.whyBarred(circuit)
                .map(why -> completedFuture(Reply.unavailable(why)))
                .orElseGet(() -> permits.bid(client, circuit, seniority));
    }

    /** The bids for other circuits to which the device would give way now. */
    synchronized List<Claim> wishes() {
        return permits.claims().stream()
                .filter(claim -> turn == null || (!claim.circuit().equals(turn.circuit()) && yields(turn, claim)))
                .toList();
    }

    private boolean isWanted(String circuit) {
        return claimFor(circuit).isPresent();
    }

    /** Whether there is a bid for a kind of proof that goes before that circuit's. */
    synchronized boolean isWantedBefore(String circuit) {
        return permits.claims().stream()
                .anyMatch(claim -> Urgency.of(claim.circuit()).compareTo(Urgency.of(circuit)) > 0);
    }

    synchronized boolean wouldGiveUp(String circuit, Claim other) {
        return turn == null || !turn.circuit().equals(circuit) || yields(turn, other);
    }

    synchronized boolean isUsing(String circuit) {
        return isWanted(circuit)
                || admitted.stream()
                        .anyMatch(admission -> admission.what().circuit().equals(circuit));
    }

    synchronized void failedToLoad(String circuit, String reason) {
        setbacks.add(circuit, reason);
        setbacks.whyBarred(circuit).ifPresent(why -> permits.refuseBidsFor(circuit, Reply.unavailable(why)));
    }

    synchronized void forgetSetbacks(String circuit) {
        setbacks.clear(circuit);
    }

    /** Lets reservations lapse, and returns a prover's oldest partition if it has finished nothing for too long. */
    synchronized Optional<Admission> overdue(Duration limit) {
        permits.grant();
        long now = System.nanoTime();
        return admitted.stream()
                .filter(admission ->
                        Duration.ofNanos(now - admission.bay().progressNanos).compareTo(limit) > 0)
                .findFirst();
    }

    /**
     * Closes the gate and hands all work on. One fault usually fails every partition on the device, so only the first to
     * report it is blamed.
     *
     * @return whether this is news
     */
    synchronized boolean quarantine(Admission culprit, String reason) {
        boolean news = fault == null && bays().anyMatch(culprit.bay()::equals);
        if (news) {
            count(culprit, Outcome.FAILED);
            culprit.reply().complete(new Reply.Refused(Reply.Cause.FAULT, reason));
            quarantine(reason);
        }
        culprit.reply().complete(closed());
        return news;
    }

    /** The same for a fault that no partition caused. */
    synchronized boolean quarantine(String reason) {
        if (fault != null) {
            return false;
        }
        fault = reason;
        admitted.forEach(other -> other.reply().complete(closed()));
        permits.refuseBids(closed());
        return true;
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
    synchronized void install(Optional<Bay> newExpress, Optional<Bay> newMain) {
        started = true;
        fault = null;
        express = newExpress.orElse(null);
        newExpress.ifPresent(bay -> depth = bay.prover().depth());
        newMain.ifPresent(bay -> occupy(bay, Duration.ZERO));
    }

    /** Begins a circuit's turn, after a change that kept the device from work for so long. */
    synchronized void occupy(Bay bay, Duration cost) {
        String circuit = bay.circuits().getFirst();
        main = bay;
        turn = new Turn(circuit, cost, isWanted(circuit), System.nanoTime());
        depth = bay.prover().depth();
        setbacks.clear(circuit);
        permits.open(circuit, depth);
    }

    /** Admits no more to the main prover, waits for what it has, and passes it to the caller, who closes it. */
    synchronized Optional<Bay> vacate() throws InterruptedException {
        permits.close();
        turn = null;
        while (main != null && admittedTo(main) > 0) {
            wait();
        }
        Optional<Bay> vacated = Optional.ofNullable(main);
        main = null;
        return vacated;
    }

    synchronized boolean isStarted() {
        return started;
    }

    synchronized boolean isServing() {
        return state() == DeviceState.SERVING;
    }

    /** Whether the main prover is open for that circuit. */
    synchronized boolean holds(String circuit) {
        return turn != null && turn.circuit().equals(circuit);
    }

    /** Passes the provers to the caller, who closes them. */
    synchronized List<Bay> uninstall() {
        List<Bay> installed = bays().toList();
        permits.close();
        started = false;
        express = null;
        main = null;
        turn = null;
        return installed;
    }

    synchronized Advert.Device advert() {
        List<Advert.Offer> offers = shelf.served().stream()
                .map(key -> new Advert.Offer(key.advertised(), placeOf(key.name()), key.bytes()))
                .toList();
        return new Advert.Device(
                info.id(),
                info.name(),
                info.memoryBytes(),
                permits.capacity(),
                admitted.size(),
                offers,
                state(),
                reason());
    }

    synchronized DeviceSnapshot snapshot() {
        return new DeviceSnapshot(
                info,
                state(),
                reason(),
                depth,
                new MemoryUse(
                        sum(MemoryUse::deviceBytes),
                        sum(MemoryUse::residentSrsBytes),
                        sum(MemoryUse::streamedSrsBytes)),
                shelf.served().stream()
                        .map(ServedKey::name)
                        .filter(shelf::isLoaded)
                        .toList(),
                bays().flatMap(bay -> bay.circuits().stream()).toList(),
                admitted.stream().map(Admission::what).toList(),
                permits.waitingClients(),
                new DeviceSnapshot.Counts(
                        counted(Outcome.PROVED),
                        counted(Outcome.FAILED),
                        counted(Outcome.BAD_INPUT),
                        counted(Outcome.REUSED)));
    }

    /** Returns the refusal, if there is one. */
    private Optional<Reply> takePermit(UUID client, String circuit) {
        if (state() != DeviceState.SERVING) {
            return Optional.of(closed());
        }
        if (isExpress(circuit)) {
            return admittedTo(requireNonNull(express)) < EXPRESS_LIMIT
                    ? Optional.empty()
                    : Optional.of(Reply.unavailable("has too much Winning PoSt"));
        }
        if (permits.tryAcquire(client, circuit)) {
            return Optional.empty();
        }
        return Optional.of(setbacks.whyBarred(circuit)
                .map(why -> new Reply.Refused(Reply.Cause.FAULT, why))
                .orElse(new Reply.Refused(Reply.Cause.BUSY, "is busy")));
    }

    private boolean yields(Turn current, Claim other) {
        Optional<Claim> own = claimFor(current.circuit());
        return current.yieldsTo(other, own, own.isEmpty() && permits.isUnused(), System.nanoTime());
    }

    private Optional<Claim> claimFor(String circuit) {
        return permits.claims().stream()
                .filter(claim -> claim.circuit().equals(circuit))
                .findFirst();
    }

    private Advert.Place placeOf(String circuit) {
        if (isExpress(circuit) ? express != null : holds(circuit)) {
            return Advert.Place.DEVICE;
        }
        if (setbacks.whyBarred(circuit).isPresent()) {
            return Advert.Place.FAILED;
        }
        return shelf.isLoaded(circuit) ? Advert.Place.HOST : Advert.Place.DISK;
    }

    private Stream<Bay> bays() {
        return Stream.concat(Stream.ofNullable(main), Stream.ofNullable(express));
    }

    private long sum(ToLongFunction<MemoryUse> part) {
        return bays().map(bay -> bay.prover().memory()).mapToLong(part).sum();
    }

    private long admittedTo(Bay bay) {
        return admitted.stream()
                .filter(admission -> admission.bay().equals(bay))
                .count();
    }

    private DeviceState state() {
        if (fault != null) {
            return DeviceState.QUARANTINED;
        }
        if (!started) {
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

    static boolean isExpress(String circuit) {
        return Urgency.of(circuit) == Urgency.WINNING;
    }
}
