package io.sealgrid.node.bench;

import static java.util.Comparator.comparingLong;

import com.google.common.math.Quantiles;
import io.sealgrid.client.Stage;
import java.util.List;

/**
 * One stage, averaged over all partitions, since a batch books its shared work on just one of them.
 *
 * @param spans how often it runs in a partition
 * @param partitionMillis the sum of its spans in a partition
 * @param spanMillis the median span
 */
record StageTime(String lane, String stage, double spans, double partitionMillis, double spanMillis) {
    private record Kind(String lane, String name) {
        static Kind of(Stage stage) {
            return new Kind(stage.lane(), stage.name());
        }
    }

    /** From the stages of each partition, in the order in which they first start. */
    static List<StageTime> of(List<List<Stage>> partitions) {
        return partitions.stream()
                .flatMap(stages -> stages.stream().sorted(comparingLong(Stage::startNanos)))
                .map(Kind::of)
                .distinct()
                .map(kind -> of(kind, partitions))
                .toList();
    }

    private static StageTime of(Kind kind, List<List<Stage>> partitions) {
        List<Double> millis = partitions.stream()
                .flatMap(List::stream)
                .filter(stage -> Kind.of(stage).equals(kind))
                .map(stage -> stage.duration().toNanos() / 1e6)
                .toList();
        return new StageTime(
                kind.lane(),
                kind.name(),
                (double) millis.size() / partitions.size(),
                millis.stream().reduce(0.0, Double::sum) / partitions.size(),
                Quantiles.median().compute(millis));
    }
}
