package io.sealgrid.node.internal.lotus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tells the miner from strangers. It mints a token of its own for its calls, and only it can check one. Thread-safe. */
final class MinerTokens {
    private static final String SCHEME = "Bearer ";

    private final Miner miner;
    private final Timing timing;

    /** Digests, so that the time of a look-up says nothing of a token. */
    private final Set<HashCode> accepted = ConcurrentHashMap.newKeySet();

    MinerTokens(Miner miner, Timing timing) {
        this.miner = miner;
        this.timing = timing;
    }

    /** A refusal would jam a job of the real miner, so one that cannot be asked is asked again for a while. */
    boolean admit(String authorization) throws MinerException, InterruptedException {
        String token = authorization.startsWith(SCHEME) ? authorization.substring(SCHEME.length()) : "";
        if (!MinerAddress.TOKEN.matcher(token).matches()) {
            return false;
        }
        HashCode digest = Hashing.sha256().hashString(token, UTF_8);
        long end = System.nanoTime() + timing.retry().toNanos();
        while (!accepted.contains(digest)) {
            try {
                if (!miner.isAdmin(token)) {
                    return false;
                }
                accepted.add(digest);
            } catch (MinerException unknown) {
                if (System.nanoTime() - end > 0) {
                    throw unknown;
                }
                Thread.sleep(timing.poll());
            }
        }
        return true;
    }

    /** A miner that has restarted may have a new secret, which is how its tokens are revoked. */
    void forgetAll() {
        accepted.clear();
    }
}
