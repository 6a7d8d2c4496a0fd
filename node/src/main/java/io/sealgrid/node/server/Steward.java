package io.sealgrid.node.server;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.client.messages.Reply;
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
 * senior first, and takes a circuit away only where its {@link Turn} gives way. One SRS loads at a time, while the devices
 * work on. Thread-safe.
 */
final class Steward {
    private static final Logger LOG = LoggerFactory.getLogger(Steward.class);

    private record Wish(Keeper keeper, Claim claim) {}

    private final Shelf shelf;
    private final List<Keeper> keepers;
    private final AtomicInteger errands = new AtomicInteger();
    private final ExecutorService loader = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("sealgrid-loader").factory());

    Steward(Shelf shelf, List<Keeper> keepers) {
        this.shelf = shelf;
        this.keepers = keepers;
    }

    /** Call it several times a second. It does not block. */
    synchronized void review() {
        List<Wish> wishes = keepers.stream()
                .flatMap(keeper -> keeper.station().wishes().stream().map(claim -> new Wish(keeper, claim)))
                .sorted(comparing(Wish::claim, Claim.SENIOR_FIRST))
                .toList();
        for (Wish wish : wishes) {
            if (wish.keeper().isChanging()) {
                continue;
            }
            Optional<Shelf.Lease> lease = shelf.lease(wish.claim().circuit());
            if (lease.isPresent()) {
                wish.keeper().changeTo(lease.get(), Duration.ZERO);
            } else if (errands.get() == 0 && !shelf.isLoaded(wish.claim().circuit())) {
                makeRoom(
                                wish.claim().circuit(),
                                (keeper, victim) -> keeper.station().wouldGiveUp(victim, wish.claim()))
                        .ifPresent(victims -> {
                            var _ = errand(() -> loadFor(wish, victims));
                        });
            }
        }
    }

    /** For an operator, who displaces no work. */
    synchronized CompletableFuture<Reply> load(ServedKey key) {
        return errand(() -> {
            if (shelf.isLoaded(key.name())) {
                return new Reply.Moved(0);
            }
            Optional<List<String>> victims = makeRoom(key.name(), Steward::canSpare);
            if (victims.isEmpty()) {
                return Reply.unavailable("has no room for %s beside the SRS in use".formatted(key.name()));
            }
            evictAll(victims.get());
            shelf.load(key.name()).close();
            keepers.forEach(keeper -> keeper.station().forgetSetbacks(key.name()));
            return new Reply.Moved(key.bytes());
        });
    }

    synchronized CompletableFuture<Reply> evict(ServedKey key) {
        return errand(() -> {
            if (shelf.isKept(key.name())) {
                return Reply.unavailable("always keeps %s loaded".formatted(key.name()));
            }
            if (!shelf.isLoaded(key.name())) {
                return new Reply.Moved(0);
            }
            if (!retireIfIdle(key.name())) {
                return Reply.unavailable("is using " + key.name());
            }
            shelf.evict(key.name());
            return new Reply.Moved(key.bytes());
        });
    }

    /** Stops a load that is under way. */
    void close() {
        loader.shutdownNow();
        Uninterruptibles.awaitTerminationUninterruptibly(loader);
    }

    private Reply loadFor(Wish wish, List<String> victims) throws InterruptedException {
        String circuit = wish.claim().circuit();
        try {
            evictAll(victims);
            long start = System.nanoTime();
            Shelf.Lease lease = shelf.load(circuit);
            // A load that displaced nothing is not paid again at the next change.
            wish.keeper().changeTo(lease, Duration.ofNanos(victims.isEmpty() ? 0 : System.nanoTime() - start));
            return new Reply.Done();
        } catch (RuntimeException | OutOfMemoryError failure) {
            keepers.forEach(keeper -> keeper.station().failedToLoad(circuit, String.valueOf(failure.getMessage())));
            throw failure;
        }
    }

    private void evictAll(List<String> victims) throws InterruptedException {
        for (String victim : victims) {
            shelf.evict(victim);
        }
    }

    /** Retires the keys that must go, if every device lets them. */
    private synchronized Optional<List<String>> makeRoom(String circuit, BiPredicate<Keeper, String> letsGo) {
        Set<String> mayGo = shelf.served().stream()
                .map(ServedKey::name)
                .filter(other -> allLetGo(other, letsGo))
                .collect(toSet());
        Optional<List<String>> victims = shelf.victimsFor(circuit, mayGo);
        victims.orElse(List.of()).forEach(this::retire);
        return victims;
    }

    private synchronized boolean retireIfIdle(String circuit) {
        boolean idle = allLetGo(circuit, Steward::canSpare);
        if (idle) {
            retire(circuit);
        }
        return idle;
    }

    private boolean allLetGo(String circuit, BiPredicate<Keeper, String> letsGo) {
        return keepers.stream().allMatch(keeper -> !keeper.isChangingTo(circuit) && letsGo.test(keeper, circuit));
    }

    /** Every device is told, since one may be starting with the key just now. */
    private void retire(String circuit) {
        shelf.retire(circuit);
        keepers.forEach(keeper -> keeper.giveUp(circuit));
    }

    private static boolean canSpare(Keeper keeper, String circuit) {
        return !keeper.station().isUsing(circuit);
    }

    private CompletableFuture<Reply> errand(Callable<Reply> work) {
        errands.incrementAndGet();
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
                errands.decrementAndGet();
            }
        });
        return reply;
    }
}
