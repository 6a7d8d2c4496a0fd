package io.sealgrid.client.internal.jobs;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.sealgrid.client.messages.Reply;
import java.time.Duration;
import java.util.List;

/** What a partition cost its device: the time in which its kernels ran, or on a CPU, in which any of its stages did. */
public final class DeviceTime {
    private static final String KERNEL = "kernel";

    private DeviceTime() {}

    public static Duration of(List<Reply.Span> spans) {
        boolean gpu = spans.stream().anyMatch(span -> span.lane().equals(KERNEL));
        RangeSet<Long> busy = TreeRangeSet.create();
        spans.stream()
                .filter(span -> (!gpu || span.lane().equals(KERNEL)) && span.startNanos() < span.endNanos())
                .forEach(span -> busy.add(Range.closedOpen(span.startNanos(), span.endNanos())));
        return Duration.ofNanos(busy.asRanges().stream()
                .mapToLong(range -> range.upperEndpoint() - range.lowerEndpoint())
                .sum());
    }
}
