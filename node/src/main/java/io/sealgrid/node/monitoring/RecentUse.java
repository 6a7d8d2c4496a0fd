package io.sealgrid.node.monitoring;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.sealgrid.client.messages.NodeStatus;
import io.sealgrid.kernels.Span;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;

/**
 * What one device did in the last minute. Partitions overlap, so times are unions of spans, not sums. All times are on
 * the clock of {@link System#nanoTime}. Thread-safe.
 */
final class RecentUse {
    private static final long WINDOW = Duration.ofMinutes(1).toNanos();

    private final long born;
    private final RangeSet<Long> busy = TreeRangeSet.create();
    private final RangeSet<Long> kernels = TreeRangeSet.create();
    private final Deque<Long> finishes = new ArrayDeque<>();

    RecentUse(long now) {
        born = now;
    }

    synchronized void proved(long start, long now, List<Span> spans) {
        add(busy, start, now);
        spans.stream()
                .filter(span -> span.lane() == Span.Lane.KERNEL)
                .forEach(span -> add(kernels, span.startNanos(), span.endNanos()));
        finishes.add(now);
        forgetBefore(now - WINDOW);
    }

    /** A partition counts as busy time while it runs, since on a CPU it can take longer than the window. */
    synchronized NodeStatus.Use at(long now, OptionalLong oldestRunning) {
        oldestRunning.ifPresent(start -> add(busy, start, now));
        Range<Long> window = Range.closed(Math.min(now - 1, Math.max(born, now - WINDOW)), now);
        forgetBefore(window.lowerEndpoint());
        return new NodeStatus.Use(
                share(busy, window), share(kernels, window), finishes.size() * (double) WINDOW / length(window));
    }

    private void forgetBefore(long limit) {
        busy.remove(Range.lessThan(limit));
        kernels.remove(Range.lessThan(limit));
        finishes.removeIf(finish -> finish < limit);
    }

    private static void add(RangeSet<Long> times, long start, long end) {
        if (start < end) {
            times.add(Range.closedOpen(start, end));
        }
    }

    private static double share(RangeSet<Long> times, Range<Long> window) {
        return times.subRangeSet(window).asRanges().stream()
                        .mapToLong(RecentUse::length)
                        .sum()
                / (double) length(window);
    }

    private static long length(Range<Long> range) {
        return range.upperEndpoint() - range.lowerEndpoint();
    }
}
