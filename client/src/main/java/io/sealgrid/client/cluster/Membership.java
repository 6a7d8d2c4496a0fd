package io.sealgrid.client.cluster;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.ignite.Ignite;
import org.apache.ignite.IgniteState;
import org.apache.ignite.Ignition;
import org.apache.ignite.events.EventType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A lasting place in the farm. An Ignite instance that is expelled or cut off cannot return, so this starts a new one.
 * The rest of the process carries on: a node keeps its SRS, and a client its sectors.
 */
public final class Membership implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Membership.class);
    private static final Duration RETRY = Duration.ofMillis(500);

    /** An instance that must go, and the peers to look for next; none stands for the configured ones. */
    private record Departure(Ignite instance, List<HostAndPort> peers) {}

    private final Function<List<HostAndPort>, Member> join;
    private final List<Consumer<Ignite>> joinListeners = new CopyOnWriteArrayList<>();
    private final BlockingQueue<Departure> departures = new LinkedBlockingQueue<>();
    private final Thread keeper =
            Thread.ofPlatform().daemon().name("sealgrid-membership").unstarted(this::keep);
    private volatile Member member;
    private volatile boolean joined = true;
    private volatile boolean closed;
    private @Nullable SplitWatch splitWatch;

    private Membership(Function<List<HostAndPort>, Member> join) {
        this.join = join;
        member = join.apply(List.of());
    }

    public static Membership node(ClusterSettings settings, Optional<HostAndPort> listen) {
        Membership membership =
                lasting(peers -> Member.node(peers.isEmpty() ? settings : settings.withPeers(peers), listen));
        membership.splitWatch = new SplitWatch(
                membership,
                settings,
                ClusterSettings.addresses(membership.ignite().configuration()));
        return membership;
    }

    public static Membership client(ClusterSettings settings) {
        return lasting(_ -> Member.client(settings));
    }

    /** For an instance that has no peers to lose, or that another keeps alive. */
    public static Membership fixed(Supplier<Member> member) {
        return new Membership(_ -> member.get());
    }

    static Membership lasting(Function<List<HostAndPort>, Member> join) {
        Membership membership = new Membership(peers -> Versions.checked(join.apply(peers)));
        membership.onJoin(membership::watch);
        membership.keeper.start();
        return membership;
    }

    /** The latest instance. Between leaving and joining it is a stopped one, whose methods throw. */
    public Ignite ignite() {
        return member.ignite();
    }

    public boolean isJoined() {
        return joined && !closed;
    }

    /** How long a member may be silent before Ignite expels it. */
    public Duration failureTimeout() {
        return Duration.ofMillis(ignite().configuration().getFailureDetectionTimeout());
    }

    /** Calls the listener now, and with each later instance. */
    public synchronized void onJoin(Consumer<Ignite> listener) {
        joinListeners.add(listener);
        listener.accept(ignite());
    }

    /** Leaves this half of a split farm for the other. */
    public void rejoin(List<HostAndPort> peers) {
        departures.add(new Departure(ignite(), peers));
    }

    @Override
    public void close() {
        closed = true;
        if (splitWatch != null) {
            splitWatch.close();
        }
        if (keeper.isAlive()) {
            rejoin(List.of());
            Uninterruptibles.joinUninterruptibly(keeper);
        }
        member.close();
    }

    private void watch(Ignite instance) {
        instance.events()
                .localListen(_ -> departures.add(new Departure(instance, List.of())), EventType.EVT_NODE_SEGMENTED);
    }

    private void keep() {
        while (!closed) {
            Departure departure = nextDeparture();
            if (!closed && departure != null && departure.instance().equals(ignite())) {
                LOG.warn("this member has lost its place in the farm, and joins again");
                joined = false;
                member.close();
                joinAgain(departure.peers());
            }
        }
    }

    private @Nullable Departure nextDeparture() {
        try {
            Departure told = departures.poll(RETRY.toMillis(), MILLISECONDS);
            // Ignite stops an instance by itself after an internal failure.
            boolean stopped = Ignition.state(ignite().name()) != IgniteState.STARTED;
            return told == null && stopped ? new Departure(ignite(), List.of()) : told;
        } catch (InterruptedException fromAFailedStart) {
            return null;
        }
    }

    private void joinAgain(List<HostAndPort> peers) {
        String lastFailure = "";
        while (!closed) {
            // A start that fails makes Ignite interrupt this thread, which would fail every later one too.
            Thread.interrupted();
            try {
                Member fresh = join.apply(peers);
                synchronized (this) {
                    member = fresh;
                    joinListeners.forEach(listener -> listener.accept(fresh.ignite()));
                }
                joined = true;
                LOG.info("joined the farm again");
                return;
            } catch (RuntimeException failure) {
                member.close();
                if (!lastFailure.equals(String.valueOf(failure.getMessage()))) {
                    lastFailure = String.valueOf(failure.getMessage());
                    LOG.warn("{}; trying again", lastFailure);
                }
                Uninterruptibles.sleepUninterruptibly(RETRY);
            }
        }
    }
}
