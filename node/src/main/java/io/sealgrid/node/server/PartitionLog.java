package io.sealgrid.node.server;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.summingLong;

import io.sealgrid.kernels.Span;
import java.util.LinkedHashMap;

/** The one line that a node logs for each partition. */
final class PartitionLog {
    private PartitionLog() {}

    static String line(ProvedPartition proved) {
        String stages = proved.proof().spans().stream()
                .collect(groupingBy(
                        Span::stage, LinkedHashMap::new, summingLong(span -> span.endNanos() - span.startNanos())))
                .entrySet()
                .stream()
                .map(stage -> stage.getKey() + " " + stage.getValue() / 1_000_000)
                .collect(joining(", "));
        return "proved partition %d of %s (%s) on %s in %d ms: %s%s"
                .formatted(
                        proved.partition(),
                        proved.job(),
                        proved.circuit(),
                        proved.device(),
                        proved.elapsed().toMillis(),
                        stages,
                        proved.submitter().isEmpty() ? "" : "; for " + proved.submitter());
    }
}
