package io.sealgrid.node.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import com.google.common.util.concurrent.Uninterruptibles;
import io.sealgrid.client.cluster.ProofCache;
import io.sealgrid.proofs.groth16.Proof;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.cache.expiry.ModifiedExpiryPolicy;
import org.apache.ignite.Ignite;
import org.apache.ignite.IgniteCache;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The farm's record of each content: its verified proof, or the node that is making one. It only saves time, so when the
 * cache is slow or out of reach the node simply proves.
 */
final class ProofClaims {
    private static final Logger LOG = LoggerFactory.getLogger(ProofClaims.class);
    private static final Duration PATIENCE = Duration.ofSeconds(3);
    private static final Duration FOLLOW_PERIOD = Duration.ofMillis(50);

    /** Ends a claim whose removal was lost. A proof that takes longer may be made twice. */
    private static final ModifiedExpiryPolicy CLAIM_LIFE =
            new ModifiedExpiryPolicy(new javax.cache.expiry.Duration(MINUTES, 3));

    private final Supplier<Ignite> member;

    ProofClaims(Supplier<Ignite> member) {
        this.member = member;
    }

    /** One piece of work's dealings with the record. Its methods block for a moment. */
    final class Entry {
        private final String content;
        private final byte[] claim = new byte[3 * Long.BYTES];
        private CompletableFuture<Boolean> claiming = CompletableFuture.completedFuture(false);

        private Entry(String content) {
            this.content = content;
        }

        /** Whether the caller is to prove the content. If so, it ends with {@link #store} or {@link #abandon}. */
        boolean claim() {
            claiming = start(this::claimOn);
            return await(claiming, true);
        }

        /** Waits for another's proof. It is empty if that work ended without one. */
        Optional<byte[]> follow(BooleanSupplier wanted) {
            while (wanted.getAsBoolean()) {
                Optional<byte[]> found = await(
                        start(ignite -> Optional.ofNullable(
                                        ProofCache.of(ignite).get(content))
                                .filter(value -> isProof(value) || isLive(ignite, value))),
                        Optional.empty());
                if (found.isEmpty() || isProof(found.get())) {
                    return found;
                }
                Uninterruptibles.sleepUninterruptibly(FOLLOW_PERIOD);
            }
            return Optional.empty();
        }

        /** Does not wait. */
        void store(byte[] verifiedProof) {
            afterClaim(cache -> cache.put(content, verifiedProof));
        }

        /** Does not wait. */
        void abandon() {
            afterClaim(cache -> cache.remove(content, claim));
        }

        /** A slow claim that landed after its own end would make others wait for nothing. */
        private void afterClaim(Consumer<IgniteCache<String, byte[]>> operation) {
            var _ = claiming.whenComplete((_, _) -> {
                var _ = start(ignite -> {
                    operation.accept(ProofCache.of(ignite));
                    return true;
                });
            });
        }

        private boolean claimOn(Ignite ignite) {
            UUID node = ignite.cluster().localNode().id();
            ByteBuffer.wrap(claim)
                    .putLong(node.getMostSignificantBits())
                    .putLong(node.getLeastSignificantBits())
                    .putLong(ThreadLocalRandom.current().nextLong());
            IgniteCache<String, byte[]> cache = ProofCache.of(ignite).withExpiryPolicy(CLAIM_LIFE);
            byte[] found = cache.getAndPutIfAbsent(content, claim);
            return found == null || (!isProof(found) && !isLive(ignite, found) && cache.replace(content, found, claim));
        }
    }

    Entry entry(String content) {
        return new Entry(content);
    }

    private <T> CompletableFuture<T> start(Function<Ignite, T> operation) {
        return CompletableFuture.supplyAsync(() -> operation.apply(member.get()), Thread::startVirtualThread);
    }

    private static <T> T await(CompletableFuture<T> operation, T otherwise) {
        return operation
                .copy()
                .orTimeout(PATIENCE.toMillis(), MILLISECONDS)
                .exceptionally(failure -> {
                    LOG.debug("the cache of proofs is out of reach", failure);
                    return otherwise;
                })
                .join();
    }

    private static boolean isProof(byte[] value) {
        return value.length == Proof.BYTES;
    }

    private static boolean isLive(Ignite ignite, byte[] claim) {
        ByteBuffer in = ByteBuffer.wrap(claim);
        return ignite.cluster().node(new UUID(in.getLong(), in.getLong())) != null;
    }
}
