package io.sealgrid.node.internal.device;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.node.internal.srs.ServedKey;
import io.sealgrid.node.internal.srs.SrsStore;
import io.sealgrid.proofs.circuits.CircuitId;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which SRS a node loads and evicts, and which device changes its circuit. It goes by the clients' bids, the most
 * senior first, and takes a circuit away only where its {@link TimeSlice} gives way. One SRS loads at a time, while the devices
 * work on. Thread-safe.
 */
public final class CircuitScheduler {
    private static final Logger LOG = LoggerFactory.getLogger(CircuitScheduler.class);

    private record Wish(DeviceSupervisor supervisor, CircuitDemand demand) {}

    private final SrsStore store;
    private final List<DeviceSupervisor> supervisors;
    private final AtomicInteger loaderTasks = new AtomicInteger();
    private final ExecutorService loader = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("sealgrid-loader").factory());

    public CircuitScheduler(SrsStore store, List<DeviceSupervisor> supervisors) {
        this.store = store;
        this.supervisors = supervisors;
    }

    /** Call it several times a second. It does not block. */
    public synchronized void review() {
        List<Wish> wishes = supervisors.stream()
                .flatMap(supervisor -> supervisor.gate().wishes().stream().map(demand -> new Wish(supervisor, demand)))
                .sorted(comparing(Wish::demand, CircuitDemand.SENIOR_FIRST))
                .toList();
        for (Wish wish : wishes) {
            if (wish.supervisor().isChanging()) {
                continue;
            }
            Optional<SrsStore.Lease> lease = store.lease(wish.demand().circuit());
            if (lease.isPresent()) {
                wish.supervisor().changeTo(lease.get(), Duration.ZERO);
            } else if (loaderTasks.get() == 0 && !store.isLoaded(wish.demand().circuit())) {
                makeRoom(
                                wish.demand().circuit(),
                                (supervisor, victim) -> supervisor.gate().wouldGiveUp(victim, wish.demand()))
                        .ifPresent(victims -> {
                            var _ = onLoader(() -> loadFor(wish, victims));
                        });
            }
        }
    }

    /** For an operator, who displaces no work. */
    public synchronized CompletableFuture<Reply> load(ServedKey key) {
        return onLoader(() -> {
            if (store.isLoaded(key.circuit())) {
                return new Reply.Moved(0);
            }
            Optional<List<CircuitId>> victims = makeRoom(key.circuit(), CircuitScheduler::canSpare);
            if (victims.isEmpty()) {
                return Reply.unavailable("has no room for %s beside the SRS in use".formatted(key.circuit()));
            }
            evictAll(victims.get());
            store.load(key.circuit()).close();
            supervisors.forEach(supervisor -> supervisor.gate().forgetLoadFailures(key.circuit()));
            return new Reply.Moved(key.bytes());
        });
    }

    public synchronized CompletableFuture<Reply> evict(ServedKey key) {
        return onLoader(() -> {
            if (store.isKept(key.circuit())) {
                return Reply.unavailable("always keeps %s loaded".formatted(key.circuit()));
            }
            if (!store.isLoaded(key.circuit())) {
                return new Reply.Moved(0);
            }
            if (!retireIfIdle(key.circuit())) {
                return Reply.unavailable("is using " + key.circuit());
            }
            store.evict(key.circuit());
            return new Reply.Moved(key.bytes());
        });
    }

    /** Loads a key again, with or without its derived key. Devices first finish what they have of it. */
    public synchronized CompletableFuture<Reply> reload(CircuitId circuit, boolean derived) {
        return onLoader(() -> {
            store.allowDerived(circuit, derived);
            if (ServedKey.isExpress(circuit)) {
                store.swap(circuit);
            } else if (store.isLoaded(circuit)) {
                retire(circuit);
                store.evict(circuit);
                store.load(circuit).close();
            }
            return new Reply.Done();
        });
    }

    /** Stops a load that is under way. */
    public void close() {
        loader.shutdownNow();
        Uninterruptibles.awaitTerminationUninterruptibly(loader);
    }

    private Reply loadFor(Wish wish, List<CircuitId> victims) throws InterruptedException {
        CircuitId circuit = wish.demand().circuit();
        try {
            evictAll(victims);
            long start = System.nanoTime();
            SrsStore.Lease lease = store.load(circuit);
            // A load that displaced nothing is not paid again at the next change.
            wish.supervisor().changeTo(lease, Duration.ofNanos(victims.isEmpty() ? 0 : System.nanoTime() - start));
            return new Reply.Done();
        } catch (RuntimeException | OutOfMemoryError failure) {
            supervisors.forEach(
                    supervisor -> supervisor.gate().failedToLoad(circuit, String.valueOf(failure.getMessage())));
            throw failure;
        }
    }

    private void evictAll(List<CircuitId> victims) throws InterruptedException {
        for (CircuitId victim : victims) {
            store.evict(victim);
        }
    }

    /** Retires the keys that must go, if every device lets them. */
    private synchronized Optional<List<CircuitId>> makeRoom(
            CircuitId circuit, BiPredicate<DeviceSupervisor, CircuitId> letsGo) {
        Set<CircuitId> mayGo = store.served().stream()
                .map(ServedKey::circuit)
                .filter(other -> allLetGo(other, letsGo))
                .collect(toSet());
        Optional<List<CircuitId>> victims = store.victimsFor(circuit, mayGo);
        victims.orElse(List.of()).forEach(this::retire);
        return victims;
    }

    private synchronized boolean retireIfIdle(CircuitId circuit) {
        boolean idle = allLetGo(circuit, CircuitScheduler::canSpare);
        if (idle) {
            retire(circuit);
        }
        return idle;
    }

    private boolean allLetGo(CircuitId circuit, BiPredicate<DeviceSupervisor, CircuitId> letsGo) {
        return supervisors.stream()
                .allMatch(supervisor -> !supervisor.isChangingTo(circuit) && letsGo.test(supervisor, circuit));
    }

    /** Every device is told, since one may be starting with the key just now. */
    private void retire(CircuitId circuit) {
        store.retire(circuit);
        supervisors.forEach(supervisor -> supervisor.giveUp(circuit));
    }

    private static boolean canSpare(DeviceSupervisor supervisor, CircuitId circuit) {
        return !supervisor.gate().isUsing(circuit);
    }

    private CompletableFuture<Reply> onLoader(Callable<Reply> work) {
        loaderTasks.incrementAndGet();
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        loader.execute(() -> {
            try {
                reply.complete(work.call());
            } catch (InterruptedException | CancellationException closing) {
                reply.complete(Reply.unavailable("is stopping"));
            } catch (Exception | OutOfMemoryError failure) {
                LOG.error("cannot load an SRS: {}", failure.getMessage());
                reply.complete(new Reply.Refused(Reply.Cause.FAULT, "failed: " + failure.getMessage()));
            } finally {
                loaderTasks.decrementAndGet();
            }
        });
        return reply;
    }
}
