package io.sealgrid.node.internal.console;

import com.google.common.math.Quantiles;
import io.sealgrid.client.internal.wire.JobMessages.Card;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Compares cards by their time for a partition of one circuit, which does not depend on how much work they get. */
final class Speeds {
    private Speeds() {}

    /** 0.5 if the median of the others needs half its time. Null if none has proved a circuit that it has. */
    static @Nullable Double against(Card card, List<Card> others) {
        double own = 0;
        double typical = 0;
        for (Map.Entry<String, Long> time : card.getPartitionMicrosMap().entrySet()) {
            List<Long> theirs = others.stream()
                    .filter(other -> other.containsPartitionMicros(time.getKey()))
                    .map(other -> other.getPartitionMicrosOrThrow(time.getKey()))
                    .toList();
            if (!theirs.isEmpty()) {
                own += time.getValue();
                typical += Quantiles.median().compute(theirs);
            }
        }
        return own > 0 ? typical / own : null;
    }
}
