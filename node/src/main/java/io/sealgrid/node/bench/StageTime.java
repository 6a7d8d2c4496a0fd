package io.sealgrid.node.bench;

import static java.util.Comparator.comparingLong;

import com.google.common.math.Quantiles;
import io.sealgrid.client.Stage;
import java.util.List;

/**
 * The medians of one stage, over the partitions that have it.
 *
 * @param spans how often it runs in a partition
 * @param partitionMillis the sum of its spans in a partition
 * @param spanMillis a single span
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
        List<List<Double>> millis = partitions.stream()
                .map(stages -> stages.stream()
                        .filter(stage -> Kind.of(stage).equals(kind))
                        .map(stage -> stage.duration().toNanos() / 1e6)
                        .toList())
                .filter(spans -> !spans.isEmpty())
                .toList();
        return new StageTime(
                kind.lane(),
                kind.name(),
                median(millis.stream().map(List::size).toList()),
                median(millis.stream()
                        .map(spans -> spans.stream().reduce(0.0, Double::sum))
                        .toList()),
                median(millis.stream().flatMap(List::stream).toList()));
    }

    private static double median(List<? extends Number> values) {
        return Quantiles.median().compute(values);
    }
}
