package io.sealgrid.client;

import io.sealgrid.proofs.Api;
import java.time.Duration;

/**
 * One stretch of work on a partition. Times are the node's {@link System#nanoTime}, so they compare only with others
 * of that node. Names are for people and may change between releases.
 *
 * @param lane where it ran: {@code cpu}, {@code copy} or {@code kernel}
 * @param name what ran, such as {@code witness} or {@code ntt}; a name may come several times in a partition
 * @param startNanos when it began
 * @param endNanos when it ended
 */
@Api
public record Stage(String lane, String name, long startNanos, long endNanos) {
    /** {@return the time from start to end} */
    public Duration duration() {
        return Duration.ofNanos(endNanos - startNanos);
    }
}
