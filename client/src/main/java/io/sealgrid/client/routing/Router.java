package io.sealgrid.client.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.sealgrid.client.cluster.Directory;
import io.sealgrid.client.cluster.Pair;
import io.sealgrid.client.cluster.PartitionTask;
import io.sealgrid.client.cluster.Roster;
import io.sealgrid.client.messages.Advert;
import io.sealgrid.client.messages.Reply;
import io.sealgrid.client.messages.Request;
import io.sealgrid.proofs.field.Fr;
import io.sealgrid.proofs.r1cs.Assignment;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.ignite.Ignite;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes partitions to devices and brings the replies back. Its methods block, and are meant for virtual threads. */
public final class Router {
    private static final Logger LOG = LoggerFactory.getLogger(Router.class);

    /**
     * One partition to prove.
     *
     * @param sector the number of its submission; earlier ones go first
     * @param inputs its public inputs, which together with the key are the content of the work
     * @param assignment called only once a pair has room, so that a long queue takes little memory
     */
    public record Work(long sector, int partition, Advert.Key key, List<Fr> inputs, Supplier<Assignment> assignment) {}

    /** The reply of the pair that took the work. */
    public record Answer(Pair pair, Reply reply) {}

    private final Ignite ignite;
    private final Directory directory;
    private final Scheduler scheduler = new Scheduler();
    private final Set<String> warnings = ConcurrentHashMap.newKeySet();

    public Router(Ignite ignite) {
        this.ignite = ignite;
        this.directory = new Directory(ignite);
    }

    /** Learns which devices there are now, ahead of work for the key. */
    public synchronized void refresh(Advert.Key key) {
        Roster roster = directory.roster();
        scheduler.update(roster);
        if (!roster.serving(key).isEmpty()) {
            roster.withAnotherKey(key).stream()
                    .filter(warnings::add)
                    .forEach(why -> LOG.warn("{}, so it is left out", why));
        }
    }

    /**
     * Waits for a pair and then for its reply. Work that a pair turns away, or whose node leaves, goes to another.
     *
     * @param wanted once this completes in any way, the work is cancelled
     */
    public Answer route(Work work, CompletableFuture<?> wanted) {
        long contentKey = contentKey(work);
        Set<Pair> declined = new HashSet<>();
        while (true) {
            Demand demand = new Demand(
                    work.sector(),
                    work.partition(),
                    work.key(),
                    contentKey,
                    directory.homeOf(contentKey),
                    Set.copyOf(declined));
            Pair pair = await(scheduler.acquire(demand), wanted);
            try {
                Request request = new Request(
                        pair.device().id(),
                        work.key().circuit(),
                        work.assignment().get().toBytes());
                Reply reply = await(PartitionTask.send(ignite, pair, request), wanted);
                if (!(reply instanceof Reply.Refused refused && refused.cause() == Reply.Cause.UNAVAILABLE)) {
                    return new Answer(pair, reply);
                }
                LOG.warn("partition {} leaves {}: {}", work.partition(), pair, refused.reason());
                declined.add(pair);
                refresh(work.key());
            } finally {
                scheduler.release(demand, pair);
            }
        }
    }

    private static <T> T await(CompletableFuture<T> step, CompletableFuture<?> wanted) {
        var _ = wanted.whenComplete((_, _) -> step.cancel(false));
        return step.join();
    }

    private static long contentKey(Work work) {
        Hasher content = Hashing.sha256().newHasher().putString(work.key().digest(), UTF_8);
        work.inputs().forEach(input -> content.putBytes(input.toBytes()));
        return content.hash().asLong();
    }
}
