package io.sealgrid.node.internal.device;

import static io.sealgrid.node.internal.srs.ServedKey.isExpress;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.DeviceState;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import io.sealgrid.client.messages.Urgency;
import io.sealgrid.kernels.DeviceInfo;
import io.sealgrid.node.internal.srs.SrsStore;
import io.sealgrid.proofs.Quoting;
import io.sealgrid.proofs.circuits.CircuitId;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The gate to one device: it admits partitions and bids to its provers. The device has up to two provers. The express
 * one is for Winning PoSt, which so never queues behind other work. The main one has one other circuit at a time. No method
 * blocks on the device; a {@link DeviceSupervisor} does the slow things. Thread-safe.
 */
public final class DeviceGate {
    /** Far more than one miner can win at once; only a bound on memory. */
    private static final int EXPRESS_LIMIT = 64;

    private final DeviceInfo info;
    private final SrsStore store;
    private final LongSupplier nanoClock;
    private final Permits permits;
    private final LoadFailures loadFailures;
    private final Admissions admitted = new Admissions();
    private final Availability availability = new Availability();
    private @Nullable RunningProver express;
    private @Nullable RunningProver main;
    private @Nullable TimeSlice slice;
    private int depth;

    public DeviceGate(DeviceInfo info, SrsStore store, LongSupplier nanoClock) {
        this.info = info;
        this.store = store;
        this.nanoClock = nanoClock;
        permits = new Permits(nanoClock);
        loadFailures = new LoadFailures(nanoClock);
    }

    public DeviceInfo info() {
        return info;
    }

    /** Takes a permit, or else completes the reply with a refusal. */
    public synchronized Optional<Admission> admit(
            UUID client, CircuitId circuit, Request.Prove request, CompletableFuture<Reply> reply) {
        Optional<Reply> refusal = takePermit(client, circuit);
        if (refusal.isPresent()) {
            reply.complete(refusal.get());
            return Optional.empty();
        }
        long now = nanoClock.getAsLong();
        RunningProver prover = requireNonNull(isExpress(circuit) ? express : main);
        if (slice != null && prover.equals(main)) {
            slice.admitted(now - MILLISECONDS.toNanos(request.seniorityMillis()));
        }
        Admission admission =
                new Admission(Quoting.printable(request.job()), request.partition(), circuit, now, prover, reply);
        admitted.add(admission);
        return Optional.of(admission);
    }

    /** Gives the permit back. Call it before replying, so that the client's next partition finds it free. */
    public synchronized void leave(Admission admission) {
        if (admitted.remove(admission)) {
            if (!isExpress(admission.circuit())) {
                permits.release();
            }
            if (slice != null && admission.prover().equals(main)) {
                slice.finished(nanoClock.getAsLong());
            }
            notifyAll();
        }
    }

    public synchronized void count(Admission admission, Outcome outcome) {
        admitted.count(admission, outcome, nanoClock.getAsLong());
    }

    public synchronized CompletableFuture<Reply> bid(UUID client, CircuitId circuit, Duration seniority) {
        if (state() != DeviceState.SERVING) {
            return completedFuture(closed());
        }
        if (isExpress(circuit)) {
            return completedFuture(new Reply.Granted(true));
        }
        return loadFailures
                .whyBarred(circuit)
                .map(why -> completedFuture(Reply.unavailable(why)))
                .orElseGet(() -> permits.bid(client, circuit, seniority));
    }

    /** The bids for other circuits to which the device would give way now. */
    synchronized List<CircuitDemand> wishes() {
        return permits.demands().stream()
                .filter(demand -> slice == null || (!demand.circuit().equals(slice.circuit()) && yields(slice, demand)))
                .toList();
    }

    private boolean isWanted(CircuitId circuit) {
        return demandFor(circuit).isPresent();
    }

    /** Whether there is a bid for a kind of proof that goes before that circuit's. */
    synchronized boolean isWantedBefore(CircuitId circuit) {
        return permits.demands().stream()
                .anyMatch(demand -> Urgency.of(demand.circuit().kind()).compareTo(Urgency.of(circuit.kind())) > 0);
    }

    synchronized boolean wouldGiveUp(CircuitId circuit, CircuitDemand other) {
        return slice == null || !slice.circuit().equals(circuit) || yields(slice, other);
    }

    synchronized boolean isUsing(CircuitId circuit) {
        return isWanted(circuit) || admitted.include(circuit);
    }

    synchronized void failedToLoad(CircuitId circuit, String reason) {
        loadFailures.add(circuit, reason);
        loadFailures.whyBarred(circuit).ifPresent(why -> permits.refuseBidsFor(circuit, Reply.unavailable(why)));
    }

    synchronized void forgetLoadFailures(CircuitId circuit) {
        loadFailures.clear(circuit);
    }

    /** Lets reservations lapse, and returns a prover's oldest partition if it has finished nothing for too long. */
    synchronized Optional<Admission> overdue(Duration limit) {
        permits.grant();
        return admitted.overdue(limit, nanoClock.getAsLong());
    }

    /**
     * Closes the gate and hands all work on. One fault usually fails every partition on the device, so only the first to
     * report it is blamed.
     *
     * @return whether this is news
     */
    synchronized boolean quarantine(Admission culprit, String reason) {
        boolean news = !isQuarantined() && provers().anyMatch(culprit.prover()::equals);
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
        if (isQuarantined()) {
            return false;
        }
        availability.quarantine(reason);
        admitted.all().forEach(other -> other.reply().complete(closed()));
        permits.refuseBids(closed());
        return true;
    }

    synchronized boolean isQuarantined() {
        return availability.isQuarantined();
    }

    public synchronized void order(Request.Action action) {
        availability.order(action);
        heed();
    }

    synchronized void lend(Optional<String> loan) {
        availability.lend(loan);
        heed();
    }

    private void heed() {
        if (order() != Request.Action.RESUME) {
            permits.refuseBids(closed());
        }
        notifyAll();
    }

    synchronized Request.Action order() {
        return availability.order();
    }

    /** Returns once no partition is left, or the device is to serve again. */
    synchronized void awaitDrained() throws InterruptedException {
        while (!admitted.isEmpty() && order() != Request.Action.RESUME) {
            wait();
        }
    }

    /** Ends any quarantine. */
    synchronized void install(Optional<RunningProver> newExpress, Optional<RunningProver> newMain) {
        availability.started();
        express = newExpress.orElse(null);
        newExpress.ifPresent(prover -> depth = prover.depth());
        newMain.ifPresent(prover -> occupy(prover, Duration.ZERO));
    }

    /** Begins a circuit's time slice, after a change that kept the device from work for so long. */
    synchronized void occupy(RunningProver prover, Duration cost) {
        CircuitId circuit = prover.circuits().getFirst();
        main = prover;
        slice = new TimeSlice(circuit, cost, isWanted(circuit), nanoClock.getAsLong());
        depth = prover.depth();
        loadFailures.clear(circuit);
        permits.open(circuit, depth);
    }

    /** Admits no more to the main prover, waits for what it has, and passes it to the caller, who closes it. */
    synchronized Optional<RunningProver> vacate() throws InterruptedException {
        permits.close();
        slice = null;
        while (main != null && admitted.countOn(main) > 0) {
            wait();
        }
        Optional<RunningProver> vacated = Optional.ofNullable(main);
        main = null;
        return vacated;
    }

    synchronized boolean isStarted() {
        return availability.isStarted();
    }

    synchronized boolean isServing() {
        return state() == DeviceState.SERVING;
    }

    /** Whether the main prover is open for that circuit. */
    synchronized boolean holds(CircuitId circuit) {
        return slice != null && slice.circuit().equals(circuit);
    }

    /** Passes the provers to the caller, who closes them. */
    synchronized List<RunningProver> uninstall() {
        List<RunningProver> installed = provers().toList();
        permits.close();
        availability.stopped();
        express = null;
        main = null;
        slice = null;
        return installed;
    }

    public synchronized DeviceReport report() {
        return new DeviceReport(
                info,
                state(),
                availability.reason(),
                depth,
                permits.capacity(),
                provers().map(RunningProver::memory).toList(),
                provers().flatMap(prover -> prover.circuits().stream()).toList(),
                store.served().stream()
                        .map(key -> new Advert.Offer(key.advertised(), placeOf(key.circuit()), key.bytes()))
                        .toList(),
                store.budgetBytes(),
                admitted.all(),
                permits.waitingClients(),
                admitted.counts());
    }

    /** Returns the refusal, if there is one. */
    private Optional<Reply> takePermit(UUID client, CircuitId circuit) {
        if (state() != DeviceState.SERVING) {
            return Optional.of(closed());
        }
        if (isExpress(circuit)) {
            return admitted.countOn(requireNonNull(express)) < EXPRESS_LIMIT
                    ? Optional.empty()
                    : Optional.of(Reply.unavailable("has too much Winning PoSt"));
        }
        if (permits.tryAcquire(client, circuit)) {
            return Optional.empty();
        }
        return Optional.of(loadFailures
                .whyBarred(circuit)
                .map(why -> new Reply.Refused(Reply.Cause.FAULT, why))
                .orElse(new Reply.Refused(Reply.Cause.BUSY, "is busy")));
    }

    private boolean yields(TimeSlice current, CircuitDemand other) {
        Optional<CircuitDemand> own = demandFor(current.circuit());
        return current.yieldsTo(other, own, own.isEmpty() && permits.isUnused(), nanoClock.getAsLong());
    }

    private Optional<CircuitDemand> demandFor(CircuitId circuit) {
        return permits.demands().stream()
                .filter(demand -> demand.circuit().equals(circuit))
                .findFirst();
    }

    private Advert.Place placeOf(CircuitId circuit) {
        if (isExpress(circuit) ? express != null : holds(circuit)) {
            return Advert.Place.DEVICE;
        }
        if (loadFailures.whyBarred(circuit).isPresent()) {
            return Advert.Place.FAILED;
        }
        return store.isLoaded(circuit) ? Advert.Place.HOST : Advert.Place.DISK;
    }

    private Stream<RunningProver> provers() {
        return Stream.concat(Stream.ofNullable(main), Stream.ofNullable(express));
    }

    private DeviceState state() {
        return availability.state(admitted.isEmpty());
    }

    private Reply closed() {
        return Reply.unavailable("is " + state());
    }
}
