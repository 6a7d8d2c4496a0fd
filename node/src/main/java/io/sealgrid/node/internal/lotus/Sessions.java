package io.sealgrid.node.internal.lotus;

import io.sealgrid.proofs.circuits.CircuitId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The sessions whose jobs add up to what the farm can use. The miner no longer counts the calls of one that has ended, so those
 * are counted here. One thread changes them, and any may look.
 */
final class Sessions {
    /** While calls of ended sessions drain, their places are offered again in so many steps, and not one by one. */
    private static final int STEPS = 4;

    interface Connector {
        void connect(Session session) throws MinerException, InterruptedException;
    }

    private final Connector connector;
    private final List<Session> open = new CopyOnWriteArrayList<>();

    /** Those that have ended, which the miner has yet to learn. */
    private final Set<UUID> untold = ConcurrentHashMap.newKeySet();

    Sessions(Connector connector) {
        this.connector = connector;
    }

    /** Leaves at least one session open, so that the miner lists the worker. */
    void adjust(Map<CircuitId, Integer> wanted, List<Calls.Place> taken) throws MinerException, InterruptedException {
        for (Session session : List.copyOf(open).reversed()) {
            if (session.circuit()
                    .filter(circuit -> jobs(circuit) > wanted.getOrDefault(circuit, 0))
                    .isPresent()) {
                close(session);
            }
        }
        for (Map.Entry<CircuitId, Integer> want : wanted.entrySet()) {
            CircuitId circuit = want.getKey();
            int uncounted = (int) taken.stream()
                    .filter(place -> place.circuit().equals(circuit)
                            && place.session().flatMap(this::withId).isEmpty())
                    .count();
            int room = want.getValue() - jobs(circuit) - uncounted;
            if (room >= (uncounted == 0 ? 1 : Math.ceilDiv(want.getValue(), STEPS))) {
                open(Session.of(circuit, room));
            }
        }
        if (open.isEmpty()) {
            open(Session.idle());
        } else if (open.size() > 1) {
            open.stream().filter(session -> session.circuit().isEmpty()).forEach(this::close);
        }
    }

    /** The session that a request is for. One that names none is for the oldest. */
    Session find(Optional<UUID> id) {
        return (id.isPresent() ? withId(id.get()) : open.stream().findFirst()).orElse(Session.CLOSED);
    }

    /** The answer to the miner's heartbeat. */
    UUID heartbeat(Optional<UUID> id) {
        Session session = find(id);
        if (session.equals(Session.CLOSED)) {
            id.ifPresent(untold::remove);
        }
        return session.id();
    }

    void closeAll() {
        open.forEach(this::close);
    }

    /** A miner that has restarted knows of none. */
    void forgetAll() {
        open.clear();
        untold.clear();
    }

    /** Whether the miner knows that every session has ended. */
    boolean areGone() {
        return open.isEmpty() && untold.isEmpty();
    }

    private int jobs(CircuitId circuit) {
        return open.stream()
                .filter(session -> session.isFor(circuit))
                .mapToInt(Session::jobs)
                .sum();
    }

    private Optional<Session> withId(UUID id) {
        return open.stream().filter(session -> session.id().equals(id)).findFirst();
    }

    private void open(Session session) throws MinerException, InterruptedException {
        open.add(session);
        try {
            connector.connect(session);
        } catch (MinerException failure) {
            open.remove(session);
            throw failure;
        }
    }

    private void close(Session session) {
        untold.add(session.id());
        open.remove(session);
    }
}
